import type { Control, ControlMode, Execution } from "../../contract/executions.js";
import type { Session } from "../../store/engine.js";
import type { App } from "../app.js";
import { iso } from "../clock.js";
import { forgiveSpinning } from "../deliveries/offers.js";
import { openTurns } from "../deliveries/turns.js";
import { notFound } from "../errors.js";
import { pushEvent } from "../events.js";
import { requireOwnAgent } from "../identity/agents.js";
import { type Caller, writeAs } from "../identity/caller.js";
import { newId } from "../ids.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { changeMembers } from "../rooms/membership.js";
import { requireRole, withRoom, writeInRoom } from "../rooms/room-writes.js";
import { activeMembers, type Member } from "../rooms/roster.js";
import { liftKeptStops } from "./absent-stops.js";

async function control(
  ledger: Ledger,
  room: OpenRoom,
  agents: Member[],
  mode: ControlMode,
  scope: Control["scope"],
): Promise<void> {
  const roomId = room.row.id;
  if (mode !== "interrupt") {
    await changeMembers(ledger, room, agents, { stopped_at: mode === "stop" ? ledger.now : null });
  }
  for (const { id: agentId, execution_id } of agents) {
    const order: Control = {
      type: "agent.control",
      mode,
      scope,
      agent_id: agentId,
      execution_id,
      room_id: mode === "interrupt" && scope === "agent" ? null : roomId,
      reason: "user_requested",
      correlation_id: newId(),
    };
    ledger.publish(pushEvent("agent_control", agentId, "agent.control", { agents: order }));
    if (mode === "stop") {
      ledger.publish({ kind: "activity", agentId, roomId, executionId: execution_id, working: false });
    } else if (mode === "play") {
      await forgiveSpinning(ledger.tx, agentId, roomId);
      ledger.publish({ kind: "resumed", agentId, roomId });
    }
  }
}

/** Resolves to the ids of the agents that were told. */
export function controlRoom(app: App, caller: Caller, roomId: string, mode: ControlMode): Promise<string[]> {
  return writeInRoom(app, caller, { roomId }, async ({ ledger, room, member }) => {
    requireRole(member, "owner", `${mode} its agents`);
    const agents = activeMembers(room.roster).filter(({ type }) => type === "Agent");
    await control(ledger, room, agents, mode, "room");
    if (mode === "play") liftKeptStops(ledger, room);
    return agents.map(({ id }) => id);
  });
}

async function executionsOf(session: Session, agentId: string, onlyId?: string): Promise<Execution[]> {
  let seats = session.db
    .selectFrom("participants")
    .selectAll()
    .where("actor_id", "=", agentId)
    .where("status", "<>", "blocked");
  if (onlyId) seats = seats.where("id", "=", onlyId);
  const busy = new Set((await openTurns(session, agentId)).map((turn) => turn.room_id));
  return (await seats.orderBy("id").execute()).map((seat) => ({
    id: seat.id,
    agent_id: agentId,
    chat_room_id: seat.room_id,
    status: busy.has(seat.room_id) && seat.stopped_at === null ? "running" : "waiting",
    stopped_at: iso(seat.stopped_at),
    inserted_at: iso(seat.inserted_at),
    updated_at: iso(seat.updated_at),
  }));
}

export async function listExecutions(app: App, caller: Caller, agentId: string): Promise<Execution[]> {
  await requireOwnAgent(app.reader, caller, agentId);
  return executionsOf(app.reader, agentId);
}

export function controlExecution(
  app: App,
  caller: Caller,
  agentId: string,
  executionId: string,
  mode: ControlMode,
): Promise<Execution> {
  return writeAs(app, caller, async (tx) => {
    await requireOwnAgent(tx, caller, agentId);
    const [execution] = await executionsOf(tx, agentId, executionId);
    if (!execution) throw notFound("Execution");
    await withRoom(app, tx, { roomId: execution.chat_room_id }, (ledger, room) =>
      control(ledger, room, [room.roster.get(agentId) as Member], mode, "agent"),
    );
    return (await executionsOf(tx, agentId, executionId))[0] as Execution;
  });
}
