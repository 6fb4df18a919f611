import type { Message } from "../../contract/messages.js";
import type { App } from "../app.js";
import { SECOND } from "../clock.js";
import type { Caller } from "../identity/caller.js";
import { settingsOf } from "../rooms/room-settings.js";
import { findSeat, requireSeat } from "../rooms/seat.js";
import { headInAnyRoom, headInRoom } from "./head-of-line.js";
import { type Look, longPoll, type Wait } from "./long-poll.js";
import { type Due, offer } from "./offers.js";
import { openTurns } from "./turns.js";

async function offerHead(
  app: App,
  caller: Caller,
  head: Due | undefined,
): Promise<Look<Message> | "changed"> {
  if (!head || head.due_at > app.clock.now()) return { dueAt: head?.due_at };
  const seat = await findSeat(app.reader, caller.id, head.room_id);
  if (!seat) return "changed";
  const gotRetry = head.status === "failed";
  await app.signal({ kind: "polled", agentId: caller.id, roomId: head.room_id, seq: seat.seq, gotRetry });
  const found = await offer(app, caller, head);
  return found ? { found } : "changed";
}

export function nextInRoom(
  app: App,
  caller: Caller,
  roomId: string,
  wait?: Wait,
): Promise<Message | undefined> {
  return longPoll(app, caller, wait, async function look(): Promise<Look<Message>> {
    const head = await headInRoom(app.reader, caller.id, roomId);
    // The query has checked the seat for whatever it found.
    if (!head) await requireSeat(app.reader, caller.id, roomId);
    const result = await offerHead(app, caller, head);
    return result === "changed" ? look() : result;
  });
}

/** A turn that has been silent for too long no longer blocks its room, so a crashed agent gets it back. */
export function nextInAnyRoom(app: App, caller: Caller, wait?: Wait): Promise<Message | undefined> {
  return longPoll(app, caller, wait, async function look(): Promise<Look<Message>> {
    const underWay = (await openTurns(app.reader, caller.id))
      .map((turn) => ({
        ...turn,
        lapsesAt: turn.last_sign_at + settingsOf(turn).silent_after_seconds * SECOND,
      }))
      .filter(({ lapsesAt }) => lapsesAt > app.clock.now());
    const busy = underWay.map(({ room_id }) => room_id);
    const head = await headInAnyRoom(app.reader, caller.id, busy);
    const result = await offerHead(app, caller, head);
    if (result === "changed") return look();
    if ("found" in result) return result;
    return {
      dueAt: underWay.reduce((soonest, turn) => Math.min(soonest, turn.lapsesAt), result.dueAt ?? Infinity),
    };
  });
}
