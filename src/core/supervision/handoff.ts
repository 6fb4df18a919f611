import type { MessageRow } from "../../store/tables/rooms.js";
import type { TextDraft } from "../messages/append.js";
import type { OpenRoom } from "../rooms/ledger.js";
import { reportingAgents } from "./audience.js";
import type { Gist } from "./gist.js";
import { guardOf } from "./guard-state.js";

/** "On it" does not answer a handoff, and thanks after the final report are not a new one. */
function handsOver({ kind, isWarm, isPointed }: Gist, isOneOpen: boolean): boolean {
  if (kind === "substance" || (kind === "thin" && !isWarm)) return true;
  if (kind === "filler" && isWarm) return false;
  return isPointed || (isOneOpen ? kind === "thin" : !isWarm);
}

function endsHandoff(room: OpenRoom, row: MessageRow, { mentions }: TextDraft): boolean {
  const called = mentions.filter(({ kind }) => kind === "mention");
  // A passing note from a person must not switch the watch off, but one under a report is the reply to it.
  if (row.sender_type === "User") return called.length > 0 || guardOf(room.row).hasItems === true;
  // Where there is no person to report to, a note is the only way to finish.
  if (called.length === 0) return reportingAgents(room.roster).length > 0;
  return called.some(({ member }) => member.type === "User");
}

/** Keeps track of the message that the room's work now hangs on. `gist` is given if it woke an agent. */
export function followHandoff(room: OpenRoom, row: MessageRow, draft: TextDraft, gist?: Gist): void {
  const guard = guardOf(room.row);
  if (gist && !draft.mentions.some(({ kind, member }) => kind === "mention" && member.type === "User")) {
    if (handsOver(gist, guard.handoff !== undefined)) guard.handoff = row.id;
  } else if (guard.handoff && endsHandoff(room, row, draft)) {
    guard.handoff = undefined;
  }
}

/** A person's retry of a handoff takes its place. */
export function followRetry(room: OpenRoom, originalId: string, copyId: string): void {
  const guard = guardOf(room.row);
  if (guard.handoff === originalId) guard.handoff = copyId;
}
