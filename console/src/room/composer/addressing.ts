import { canStartMention, LONGEST_LABEL, namingsIn } from "#contract/mention-scan";
import type { ParticipantDetails } from "#contract/rooms";

const LOOKS_LIKE_HANDLE = /@[\p{L}\p{N}](?:[\p{L}\p{N}._/-]{0,70}[\p{L}\p{N}])?/gu;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]+`/g;

interface Addressees {
  ids: Set<string>;
  /** The first `@` that fits several participants, or else the first that fits nobody. */
  doubt: string | undefined;
}

/** Whom a text mentions, as the server reads it, but with code left out. */
export function findAddressees(text: string, participants: readonly ParticipantDetails[]): Addressees {
  const prose = text.replace(CODE, " ");
  const namings = namingsIn(prose, participants);
  const ids = new Set(namings.flatMap(({ meant }) => (meant.length > 1 ? [] : meant.map(({ id }) => id))));
  const unclear = namings.find(({ meant }) => meant.length > 1);
  if (unclear)
    return { ids, doubt: `${prose.slice(unclear.start, unclear.end)} fits several, so use a full handle` };
  const starts = new Set(namings.map(({ start }) => start));
  const unknown = [...prose.matchAll(LOOKS_LIKE_HANDLE)].find(
    ({ index }) => !starts.has(index) && canStartMention(prose, index),
  );
  return { ids, doubt: unknown && `Nobody here is ${unknown[0]}` };
}

interface Completion {
  /** Where the `@` is. */
  start: number;
  options: ParticipantDetails[];
}

const MOST_OPTIONS = 8;

/** The participants that fit the handle being typed at the caret, best first. */
export function completionAt(
  text: string,
  caret: number,
  candidates: readonly ParticipantDetails[],
): Completion | undefined {
  const start = text.slice(0, caret).lastIndexOf("@");
  if (start < 0 || caret - start - 1 > LONGEST_LABEL || !canStartMention(text, start)) return undefined;
  const wanted = text.slice(start + 1, caret).toLowerCase();
  if (/\s/.test(wanted)) return undefined;
  const rank = ({ name, handle }: ParticipantDetails): number => {
    const labels = [name.toLowerCase(), handle ?? "", handle?.split("/")[1] ?? ""];
    if (wanted && labels.includes(wanted)) return 3;
    if (labels.some((label) => label.startsWith(wanted))) return 2;
    return labels.some((label) => label.includes(wanted)) ? 1 : 0;
  };
  const options = candidates.filter(rank).sort((a, b) => rank(b) - rank(a));
  return options.length > 0 ? { start, options: options.slice(0, MOST_OPTIONS) } : undefined;
}
