import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { App, Tx } from "../app.js";
import { SECOND } from "../clock.js";
import { conflict, rateLimited } from "../errors.js";
import { pushEvent } from "../events.js";
import { roomIdsOf } from "../rooms/seat.js";
import { reviewAfterPresence } from "../supervision/schedule.js";
import { findActor } from "./actors.js";
import { ownedAgentView } from "./agent-views.js";
import { type Caller, writeAs } from "./caller.js";

export type OnConflict = "supersede" | "reject";

const connectionsOf = prepare<{ ids: string[] }>()((db, { ids }, { oneOf }) =>
  db.selectFrom("connections").selectAll().where(oneOf("actor_id", ids)),
);

const deleteConnection = prepare<{ id: string }>()((db, { id }) =>
  db.deleteFrom("connections").where("id", "=", id).returning("actor_id"),
);

/** The ids of those who have an open socket on any node. */
export async function onlineAmong(session: Session, actors: readonly { id: string }[]): Promise<Set<string>> {
  const rows = await session.run(connectionsOf, { ids: actors.map(({ id }) => id) });
  return new Set(rows.map((row) => row.actor_id));
}

async function announce(app: App, tx: Tx, id: string, connected: boolean): Promise<void> {
  const agent = await findActor(tx, id);
  if (!agent?.owner_id) return;
  await reviewAfterPresence(tx, id, app.clock.now());
  const event = connected ? "agent_connected" : "agent_disconnected";
  for (const room_id of await roomIdsOf(tx, id)) {
    tx.publish(
      pushEvent("room_participants", room_id, event, { users: { id, chat_room_id: room_id, connected } }),
    );
  }
  const users = ownedAgentView(app, agent, connected);
  tx.publish(pushEvent("user_agents", agent.owner_id, "agent_updated", { users }));
}

/** Records a socket. An agent has one at most, so this evicts its older one or is refused. */
export function claimConnection(app: App, caller: Caller, id: string, onConflict: OnConflict): Promise<void> {
  return writeAs(app, caller, async (tx) => {
    const now = app.clock.now();
    const [older] = caller.type === "Agent" ? await tx.run(connectionsOf, { ids: [caller.id] }) : [];
    if (older) {
      const cooldownLeft =
        (older.superseded_other_at ?? 0) + app.settings.supersedeCooldownSeconds * SECOND - now;
      if (app.settings.supersedeCooldownSeconds > 0 && cooldownLeft > 0) {
        const seconds = Math.ceil(cooldownLeft / SECOND);
        throw rateLimited("reconnect rate-limited after recent supersede", seconds, "too_many_requests");
      }
      if (onConflict === "reject") throw conflict("This agent is already connected.", "connection_conflict");
      await tx.run(deleteConnection, older);
      tx.publish({ kind: "superseded", agentId: caller.id, connectionId: older.id });
    }
    await tx.saveMany({ table: "connections" }, [
      {
        id,
        actor_id: caller.id,
        node_id: app.nodeId,
        superseded_other_at: older ? now : null,
        inserted_at: now,
      },
    ]);
    if (!older && caller.type === "Agent") await announce(app, tx, caller.id, true);
  });
}

/** Forgets a socket, if it is still recorded, and tells those who watch its agent. */
export async function forgetConnection(app: App, tx: Tx, id: string): Promise<void> {
  const [released] = await tx.run(deleteConnection, { id });
  if (released) await announce(app, tx, released.actor_id, false);
}

export function releaseConnection(app: App, id: string): Promise<void> {
  return app.queue.write((tx) => forgetConnection(app, tx, id));
}
