import type { MentionInput, MentionKind } from "../../contract/messages.js";
import { ApiError } from "../errors.js";
import { activeMember, activeMembers, type Member, type Roster } from "../rooms/roster.js";
import { clip, normalizeHandle } from "../text.js";
import type { ResolvedMention } from "./mention-text.js";

/** Checks a message's mentions against the room. In a note, each becomes a reference. */
export function resolveMentions(
  roster: Roster,
  sender: Member,
  entries: readonly MentionInput[],
  isNote: boolean,
): ResolvedMention[] {
  function refuse(code: string, problem: string): never {
    const others = activeMembers(roster).filter(({ id }) => id !== sender.id);
    // The code is repeated in the message because Band's clients look for it there.
    throw new ApiError(422, code, `${code}: ${problem}`, {
      "/mentions": [problem],
      valid_handles: others.map(({ handle }) => handle),
    });
  }

  function kindOf({ kind = "mention" }: MentionInput): MentionKind {
    if (kind === "mention" || kind === "reference") return isNote ? "reference" : kind;
    refuse("invalid_mention_kind", 'A mention\'s kind must be "mention" or "reference".');
  }

  function idOf({ id, handle }: MentionInput): string {
    if (id) return id;
    const wanted = normalizeHandle(handle as string);
    for (const member of roster.values()) {
      if (member.handle === wanted && member.status !== "blocked") return member.id;
    }
    refuse("handle_not_found", `Nobody in this room has the handle @${clip(wanted, 100)}.`);
  }

  const kinds = entries.map(kindOf);
  if (entries.some(({ id, handle }) => !id && !handle?.trim())) {
    refuse("mention_missing_identifier", "Each mention needs an id or a handle.");
  }
  if (!isNote && !kinds.includes("mention")) {
    refuse(
      "mentions_required",
      "A message must mention at least one participant. To wake nobody, send a note.",
    );
  }
  const ids = entries.map(idOf);
  if (ids.includes(sender.id)) refuse("cannot_mention_self", "You cannot mention yourself.");
  if (new Set(ids).size < ids.length)
    refuse("duplicate_mentions", "The same participant is mentioned twice.");
  return entries.map(({ handle, name }, index) => {
    const id = ids[index] as string;
    const member =
      activeMember(roster, id) ?? refuse("mentioned_participant_not_in_room", `${id} is not in this room.`);
    const alias = {
      handle: handle && normalizeHandle(handle) !== member.handle ? normalizeHandle(handle) : undefined,
      name: name && name !== member.name ? name : undefined,
    };
    return { member, kind: kinds[index] as MentionKind, alias };
  });
}
