import { type Aliased, type Label, scanMentions } from "../../contract/mention-scan.js";
import type { MentionKind } from "../../contract/messages.js";
import type { Member, Roster } from "../rooms/roster.js";

export const tokenFor = (id: string): string => `@[[${id}]]`;

export interface ResolvedMention extends Aliased {
  member: Member;
  kind: MentionKind;
}

export interface RewrittenText {
  content: string;
  /** Participants whom the text names, but who are not among the mentions. */
  unmentioned: Member[];
}

/**
 * Turns each mention's `@handle` into its token or, where the handle does not occur, its `@name`.
 * The longest label wins, so `@alice` cannot damage `@alice/bot`. A mention that the text lacks is put first.
 */
export function rewriteMentions(
  text: string,
  roster: Roster,
  mentions: readonly ResolvedMention[],
): RewrittenText {
  const [matches, present] = scanMentions(text, roster, mentions);
  const listed = new Set(mentions.map(({ member }) => member.id));
  const unmentioned = new Set([...present].flatMap((id) => (!listed.has(id) && roster.get(id)) || []));
  const chosen = matches.map(({ labels }) => {
    const candidates = labels.filter(({ member }) => listed.has(member.id));
    if (candidates.length === 0) unmentioned.add(roster.get((labels[0] as Label).member.id) as Member);
    return candidates.find(({ isHandle }) => isHandle) ?? candidates[0];
  });
  const foundByHandle = new Set(chosen.flatMap((label) => (label?.isHandle ? label.member.id : [])));

  let rewritten = "";
  let copiedTo = 0;
  for (const [index, { start, end }] of matches.entries()) {
    const label = chosen[index];
    if (!label || (!label.isHandle && foundByHandle.has(label.member.id))) continue;
    rewritten += text.slice(copiedTo, start) + tokenFor(label.member.id);
    copiedTo = end;
    present.add(label.member.id);
  }
  const missing = mentions.filter(({ member, kind }) => kind === "mention" && !present.has(member.id));
  const prefix = missing.map(({ member }) => `${tokenFor(member.id)} `).join("");
  return { content: prefix + rewritten + text.slice(copiedTo), unmentioned: [...unmentioned] };
}
