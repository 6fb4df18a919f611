import type { IncludeHistory } from "../../contract/routes/tasks.js";
import type { Board, BoardEvent, GoalChanges } from "../../contract/tasks.js";
import type { SaveTarget, Session } from "../../store/engine.js";
import type { GoalRow } from "../../store/tables/tasks.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { pushEvent } from "../events.js";
import type { Caller } from "../identity/caller.js";
import { readFromBoard, writeOnBoard } from "./board-access.js";
import { applyChanges, recentHistory, record, signatureOf } from "./board-history.js";

const goalTarget: SaveTarget<"goals"> = {
  table: "goals",
  onConflict: { key: ["room_id"], update: ["goal_title", "goal_summary", "updated_by", "updated_at"] },
};

function findGoal({ db }: Session, roomId: string): Promise<GoalRow | undefined> {
  return db.selectFrom("goals").selectAll().where("room_id", "=", roomId).executeTakeFirst();
}

function boardView(roomId: string, goal: GoalRow | undefined): Board {
  return {
    chat_room_id: roomId,
    goal_title: goal?.goal_title ?? null,
    goal_summary: goal?.goal_summary ?? null,
    created_by: goal ? JSON.parse(goal.created_by) : null,
    updated_by: goal ? JSON.parse(goal.updated_by) : null,
    inserted_at: iso(goal?.inserted_at ?? null),
    updated_at: iso(goal?.updated_at ?? null),
  };
}

export function readBoard(
  app: App,
  caller: Caller,
  roomId: string,
  { include }: IncludeHistory = {},
): Promise<Board> {
  return readFromBoard(app, caller, roomId, async (seat) => ({
    ...boardView(roomId, await findGoal(app.reader, roomId)),
    ...(include && (await recentHistory<BoardEvent>(app.reader, seat, roomId))),
  }));
}

export function setGoal(app: App, caller: Caller, roomId: string, changes: GoalChanges): Promise<Board> {
  return writeOnBoard(app, caller, roomId, async (visit) => {
    const { ledger } = visit;
    const before = await findGoal(ledger.tx, roomId);
    const goal: GoalRow = {
      room_id: roomId,
      goal_title: null,
      goal_summary: null,
      created_by: signatureOf(visit),
      inserted_at: ledger.now,
      ...before,
      updated_by: signatureOf(visit),
      updated_at: ledger.now,
    };
    const payload = applyChanges(goal, changes);
    if (Object.keys(payload).length === 0) return boardView(roomId, before);
    await ledger.tx.saveMany(goalTarget, [goal]);
    await record(visit, [{ aboutId: roomId, event: before ? "goal_edited" : "goal_set", payload }]);
    const board = boardView(roomId, goal);
    ledger.publish(pushEvent("room_tasks", roomId, "board_updated", { users: board, agents: board }));
    return board;
  });
}
