import { type SqlBool, sql } from "kysely";
import type { Message } from "../../contract/messages.js";
import type { App } from "../app.js";
import { release } from "../deliveries/delivery-state.js";
import { conflict } from "../errors.js";
import { pushEvent } from "../events.js";
import { type ActorName, SYSTEM_ACTOR } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { appendEvent } from "../messages/append.js";
import { presentRows } from "../messages/message-views.js";
import { loadMessages } from "../messages/stored-message.js";
import { deliveryTarget, type Ledger, type OpenRoom } from "../rooms/ledger.js";
import { withRoom } from "../rooms/room-writes.js";
import { spentBudget } from "./budget.js";
import { editGuard, guardOf, type HeldLoop } from "./guard-state.js";
import { type Finding, readItems, syncItems } from "./items.js";
import { membersOf } from "./loop-guard.js";
import { overseeRoom } from "./oversight.js";
import { budgetSentence, loopSentence } from "./wording.js";

export const RELEASE_CHUNK = 200;

/** Spelled as a literal, so that the stores see that the index of held deliveries applies. */
export const isHeld = sql<SqlBool>`withheld = 'held'`;

export function holdFindings({ now }: Ledger, room: OpenRoom): Finding[] {
  const loops = (guardOf(room.row).loops ?? []).map(
    (loop): Finding => ({
      kind: "loop",
      subject: String(loop.seq),
      since: now,
      readers: membersOf(loop, room.roster).map(({ id }) => id),
    }),
  );
  const budget = spentBudget(room.row);
  if (!budget) return loops;
  const subject = `${budget.limit} ${budget.unit}`;
  return [...loops, { kind: "budget", subject, since: now, readers: null, details: budget }];
}

/** Records in the room that a hold began or ended, and brings the inbox in line in the same commit. */
function announce(ledger: Ledger, room: OpenRoom, content: string, metadata: Record<string, unknown>): void {
  appendEvent(ledger, room, SYSTEM_ACTOR, { type: "system", content, metadata });
  editGuard(ledger, room.row).hasItems = true;
  ledger.followUp(async () => {
    const items = await readItems(ledger.tx, room.row.id);
    const holds = items.filter(({ kind }) => kind === "loop" || kind === "budget");
    await syncItems(ledger, room, holds, holdFindings(ledger, room));
  });
}

export function announceLoop(ledger: Ledger, room: OpenRoom, loop: HeldLoop): void {
  const agents = membersOf(loop, room.roster);
  const content = `${loopSentence(agents)} A message from a person releases them.`;
  announce(ledger, room, content, { action: "loop_held", agent_ids: agents.map(({ id }) => id) });
}

/** Runs a change that may spend a budget or renew one, and acts on either. */
export function mindBudget<Result>(ledger: Ledger, room: OpenRoom, change: () => Result): Result {
  const before = spentBudget(room.row);
  const result = change();
  const after = spentBudget(room.row);
  if (after && (after.unit !== before?.unit || after.limit !== before.limit)) {
    announce(ledger, room, budgetSentence(after), { action: "budget_spent", ...after });
  } else if (before && !after) {
    announce(ledger, room, "The room has budget again, so its wake-ups go on.", { action: "budget_renewed" });
    releaseAfterFlush(ledger, room);
  }
  return result;
}

/** Lifts loops and starts the detector afresh. The caller releases what they held. */
export function liftLoops(ledger: Ledger, room: OpenRoom, loops: readonly HeldLoop[], by?: ActorName): void {
  const guard = editGuard(ledger, room.row);
  const rest = guard.loops?.filter((loop) => !loops.includes(loop));
  guard.loops = rest?.length ? rest : undefined;
  guard.streaks = undefined;
  if (loops.length === 0) return;
  const content = by
    ? `${by.name} ended the loop guard's hold.`
    : "The loop has ended, as its agents have left.";
  announce(ledger, room, content, { action: "loop_released", released_by: by?.id });
}

/** What one chunk leaves over, the room's review releases. */
function releaseAfterFlush(ledger: Ledger, room: OpenRoom): void {
  ledger.followUp(async () => void (await releaseChunk(ledger, room)));
}

/** For a person's act in the room. */
export function liftAllLoops(ledger: Ledger, room: OpenRoom, by: ActorName): void {
  const { loops, streaks } = guardOf(room.row);
  if (loops || streaks) liftLoops(ledger, room, loops ?? [], by);
  if (loops) releaseAfterFlush(ledger, room);
}

/** Releases deliveries that nothing holds any more, each agent's oldest first. Resolves to how many. */
export async function releaseChunk(ledger: Ledger, room: OpenRoom): Promise<number> {
  const { app, tx } = ledger;
  if (spentBudget(room.row)) return 0;
  const looping = (guardOf(room.row).loops ?? []).flatMap((loop) => membersOf(loop, room.roster));
  const loopingIds = looping.map(({ id }) => id);
  const freed = await tx.db
    .selectFrom("deliveries")
    .select(["message_id", "agent_id"])
    .where("room_id", "=", room.row.id)
    .where(isHeld)
    .where((eb) => eb.not(tx.dialect.oneOf("agent_id", loopingIds)))
    .orderBy("agent_id")
    .orderBy("seq")
    .limit(RELEASE_CHUNK)
    .execute();
  if (freed.length === 0) return 0;

  const keys = new Set(freed.map(({ message_id, agent_id }) => message_id + agent_id));
  const messages = await loadMessages(tx, [...new Set(freed.map(({ message_id }) => message_id))]);
  const deliveries = messages
    .flatMap((message) => message.deliveries)
    .filter(({ message_id, agent_id }) => keys.has(message_id + agent_id));
  for (const delivery of deliveries) release(delivery, ledger.now);
  await tx.saveMany(deliveryTarget, deliveries);
  for (const users of (await presentRows(app, tx, messages)) as Message[]) {
    tx.publish(pushEvent("chat_room", room.row.id, "message_updated", { users }));
  }
  for (const agentId of new Set(freed.map(({ agent_id }) => agent_id))) {
    tx.publish({ kind: "released", agentId, roomId: room.row.id });
  }
  return freed.length;
}

/** Resolves to the number of wake-ups released. An owner from outside lifts only their own agents' loops. */
export async function releaseRoom(app: App, caller: Caller, roomId: string): Promise<number> {
  let released = await overseeRoom(app, caller, roomId, (ledger, room, { actor, seats, isOutside }) => {
    const budget = spentBudget(room.row);
    if (budget) throw conflict(`${budgetSentence(budget)} Raise or remove the budget first.`, "budget_spent");
    const loops = (guardOf(room.row).loops ?? []).filter(
      (loop) => !isOutside || membersOf(loop, room.roster).some((member) => seats.includes(member)),
    );
    if (loops.length > 0) liftLoops(ledger, room, loops, actor);
    return releaseChunk(ledger, room);
  });
  for (let last = released; last === RELEASE_CHUNK; released += last) {
    last = await app.queue.write((tx) => withRoom(app, tx, { roomId }, releaseChunk));
  }
  return released;
}
