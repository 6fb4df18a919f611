import { sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";

/** A room where an agent has an attempt open. */
export interface OpenTurn {
  room_id: string;
  /** The room's settings. */
  settings: string;
  /** When the agent last claimed a message or posted there. */
  last_sign_at: number;
}

const turnsOfAgent = prepare<{ agentId: string }>()((db, { agentId }) =>
  db
    .selectFrom(
      db
        .selectFrom("deliveries")
        .select(({ fn }) => ["room_id", fn.max("changed_at").as("claimed_at")])
        .where("agent_id", "=", agentId)
        .where("status", "=", sql.lit("processing"))
        .groupBy("room_id")
        .as("turns"),
    )
    .innerJoin("rooms", "rooms.id", "turns.room_id")
    .select(["turns.room_id", "turns.claimed_at", "rooms.settings"])
    .select((eb) =>
      eb
        .selectFrom("messages")
        .select(({ fn }) => fn.max("messages.seq").as("seq"))
        .where("sender_type", "=", sql.lit("Agent"))
        .where("sender_id", "=", agentId)
        .whereRef("messages.room_id", "=", "turns.room_id")
        .as("posted_seq"),
    ),
);

export async function openTurns(session: Session, agentId: string): Promise<OpenTurn[]> {
  const rows = await session.run(turnsOfAgent, { agentId });
  return rows.map(({ room_id, settings, claimed_at, posted_seq }) => ({
    room_id,
    settings,
    last_sign_at: Math.max(claimed_at, Math.floor((posted_seq ?? 0) / 1000)),
  }));
}
