import type { Named } from "../../text/mentions";

// Scripts written without spaces, and Korean particles, follow a name directly.
const WORD = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]`;
const CONTINUES_AS_WORD = new RegExp(`^[./-]?${WORD}`, "u");
/** An `@` inside a word belongs to an email address. */
const AT_SIGN = new RegExp(`(?<!${WORD})@`, "gu");
const BEING_TYPED = new RegExp(`(?<!${WORD})@([^\\s@]*)$`, "u");
const LOOKS_LIKE_HANDLE = /^[\p{L}\p{N}](?:[\p{L}\p{N}._/-]{0,70}[\p{L}\p{N}])?/u;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]+`/g;
const LONGEST_LABEL = 210;

export interface Addressees<Actor> {
  found: Actor[];
  /** What was typed after an `@` and names nobody. */
  unknown: string[];
  /** What was typed after an `@` and fits more than one participant. */
  ambiguous: string[];
}

/** Whom a text mentions, by handle, name or the handle's last part. The longest fit wins, and code is left out. */
export function findAddressees<Actor extends Named>(
  text: string,
  candidates: readonly Actor[],
): Addressees<Actor> {
  const labels = candidates.flatMap((actor) =>
    [actor.handle, actor.name, actor.handle?.split("/")[1]].flatMap((label, rank) =>
      label ? { actor, label: label.toLowerCase(), isHandle: rank === 0 } : [],
    ),
  );
  const prose = text.replace(CODE, " ");
  const [found, unknown, ambiguous] = [new Set<Actor>(), new Set<string>(), new Set<string>()];

  for (const { index } of prose.matchAll(AT_SIGN)) {
    const rest = prose.slice(index + 1, index + LONGEST_LABEL).toLowerCase();
    const fits = labels.filter(
      ({ label }) => rest.startsWith(label) && !CONTINUES_AS_WORD.test(rest.slice(label.length)),
    );
    const longest = Math.max(...fits.map(({ label }) => label.length));
    const best = fits.filter(({ label }) => label.length === longest);
    const choice = best.find(({ isHandle }) => isHandle) ?? best[0];
    if (!choice) unknown.add(LOOKS_LIKE_HANDLE.exec(rest)?.[0] ?? "");
    else if (choice.isHandle || best.every(({ actor }) => actor === choice.actor)) found.add(choice.actor);
    else ambiguous.add(choice.label);
  }
  unknown.delete("");
  return { found: [...found], unknown: [...unknown], ambiguous: [...ambiguous] };
}

export interface Completion<Actor> {
  /** Where the `@` is. */
  start: number;
  options: Actor[];
}

const MOST_OPTIONS = 8;

/** The participants that fit the handle being typed at the caret, best first. */
export function completionAt<Actor extends Named>(
  text: string,
  caret: number,
  candidates: readonly Actor[],
): Completion<Actor> | undefined {
  const typed = BEING_TYPED.exec(text.slice(Math.max(0, caret - LONGEST_LABEL), caret))?.[1];
  if (typed === undefined) return undefined;
  const wanted = typed.toLowerCase();
  const rank = ({ name, handle }: Actor): number => {
    const labels = [name.toLowerCase(), handle ?? "", handle?.split("/")[1] ?? ""];
    if (wanted && labels.includes(wanted)) return 3;
    if (labels.some((label) => label.startsWith(wanted))) return 2;
    return labels.some((label) => label.includes(wanted)) ? 1 : 0;
  };
  const options = candidates.filter(rank).sort((a, b) => rank(b) - rank(a));
  return options.length > 0
    ? { start: caret - typed.length - 1, options: options.slice(0, MOST_OPTIONS) }
    : undefined;
}
