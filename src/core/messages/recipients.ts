import { participantsNamedIn } from "../../contract/mention-scan.js";
import type { Participant } from "../../contract/rooms.js";
import { ApiError } from "../errors.js";
import { ambiguous, labelOf, listOf, pickActor } from "../names.js";

// The command line uses this file too, so it must import nothing that is slow to load.

export interface Draft {
  text: string;
  senderId: string;
  /** Handles, names or ids. With any, the text is not searched for more. */
  to?: readonly string[] | undefined;
}

function othersThan(senderId: string, participants: readonly Participant[]): Participant[] {
  return participants.filter(({ id, status }) => id !== senderId && status !== "blocked");
}

/** The ids of the participants whom a draft addresses, for senders who write `@handle` and no list of ids. */
export function addressees(
  { text, senderId, to = [] }: Draft,
  participants: readonly Participant[],
): string[] {
  const others = othersThan(senderId, participants);
  if (to.length > 0) return [...new Set(to.map((given) => pickActor(given, others, "the room's others").id))];
  const named = participantsNamedIn(text, participants).flatMap((meant) => {
    const candidates = meant.filter(({ id }) => id !== senderId);
    if (candidates.length > 1) throw ambiguous(`@${candidates[0]?.name}`, candidates.map(labelOf));
    return candidates.map(({ id }) => id);
  });
  return [...new Set(named)];
}

/** The same for a message that must wake someone. With one other in the room, it need not say whom. */
export function recipientsOf(draft: Draft, participants: readonly Participant[]): string[] {
  const named = addressees(draft, participants);
  if (named.length > 0) return named;
  const others = othersThan(draft.senderId, participants);
  // An opening `@word` that matched nobody is a mistyped handle, not a message for whoever is there.
  if (others.length === 1 && !draft.text.trimStart().startsWith("@")) return others.map(({ id }) => id);
  throw new ApiError(
    422,
    "mentions_required",
    `The text mentions nobody in this room. Its others are: ${listOf(others.map(labelOf))}. To wake nobody, send a note.`,
  );
}
