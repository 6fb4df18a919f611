import type { App } from "../app.js";
import { conflict } from "../errors.js";
import { type ActorName, SYSTEM_ACTOR } from "../identity/actors.js";
import type { Caller } from "../identity/caller.js";
import { appendEvent } from "../messages/append.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { spentBudget } from "./budget.js";
import { editGuard, guardOf, type HeldLoop } from "./guard-state.js";
import { type Finding, readItems, syncItems } from "./items.js";
import { membersOf } from "./loop-guard.js";
import { overseeRoom } from "./oversight.js";
import { releaseAll, releaseChunk } from "./release.js";
import { budgetSentence, loopSentence } from "./wording.js";

export function holdFindings(room: OpenRoom, now: number): Finding[] {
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
    await syncItems(ledger, room, holds, holdFindings(room, ledger.now));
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

/** What one chunk leaves over, the room's review releases. */
function releaseAfterFlush(ledger: Ledger, room: OpenRoom): void {
  ledger.followUp(async () => void (await releaseChunk(ledger.app, ledger.tx, room)));
}

/** The caller releases what the loops held. */
function endLoops(ledger: Ledger, room: OpenRoom, loops: readonly HeldLoop[], by?: ActorName): void {
  const guard = editGuard(ledger, room.row);
  const rest = guard.loops?.filter((loop) => !loops.includes(loop));
  guard.loops = rest?.length ? rest : undefined;
  const content = by
    ? `${by.name} ended the loop guard's hold.`
    : "The loop has ended, as its agents have left.";
  announce(ledger, room, content, { action: "loop_released", released_by: by?.id });
}

export function liftLoops(ledger: Ledger, room: OpenRoom, loops: readonly HeldLoop[], by?: ActorName): void {
  endLoops(ledger, room, loops, by);
  releaseAfterFlush(ledger, room);
}

/** For a person's act in the room, which also starts the detector afresh. */
export function liftAllLoops(ledger: Ledger, room: OpenRoom, by: ActorName): void {
  const guard = editGuard(ledger, room.row);
  guard.streaks = undefined;
  if (guard.loops) liftLoops(ledger, room, guard.loops, by);
}

/** Resolves to the number of wake-ups released. An owner from outside lifts only their own agents' loops. */
export async function releaseRoom(app: App, caller: Caller, roomId: string): Promise<number> {
  const [room, first] = await overseeRoom(
    app,
    caller,
    roomId,
    async (ledger, room, { actor, seats, isOutside }) => {
      const budget = spentBudget(room.row);
      if (budget)
        throw conflict(`${budgetSentence(budget)} Raise or remove the budget first.`, "budget_spent");
      const loops = (guardOf(room.row).loops ?? []).filter(
        (loop) => !isOutside || membersOf(loop, room.roster).some((member) => seats.includes(member)),
      );
      if (loops.length > 0) endLoops(ledger, room, loops, actor);
      return [room, await releaseChunk(app, ledger.tx, room)] as const;
    },
  );
  return first + (await releaseAll(app, room));
}
