import { onTestFinished } from "vitest";
import { newId } from "../../src/core/ids.js";
import { openStore } from "../../src/store/open-store.js";

/** A second way into a workspace's store, like the one that the command line has. */
export async function openDirectly({ storage }) {
  const engine = await openStore(storage, () => {});
  onTestFinished(() => engine.close());
  return engine;
}

/**
 * Appends rows to a room faster than requests could, and resolves to their ids. Each draft has `sender`,
 * and may have `type`, `content`, `mentions` and, for the mentioned agents' deliveries, `status`.
 * The bus hears nothing, so jobs find these rows only when they next look at every room.
 */
export async function seedRows(engine, room, drafts) {
  const ids = drafts.map(() => newId());
  await engine.transact("exclusive", async (tx) => {
    const [{ seq }] = await tx.db.selectFrom("rooms").select("seq").where("id", "=", room).execute();
    const isAgent = (actor) => actor.root === "/agent";
    const messages = drafts.map(({ sender, type = "text", content = "Seeded", mentions = [] }, index) => ({
      id: ids[index],
      room_id: room,
      seq: seq + 1 + index,
      type,
      sender_id: sender.id,
      sender_type: isAgent(sender) ? "Agent" : "User",
      metadata: JSON.stringify({ mentions: mentions.map(({ id }) => ({ id, kind: "mention" })) }),
      content,
    }));
    const deliveries = drafts.flatMap(({ mentions = [], status = "pending" }, index) =>
      mentions.filter(isAgent).map((agent) => ({
        message_id: ids[index],
        agent_id: agent.id,
        room_id: room,
        seq: seq + 1 + index,
        status,
        due_at: status === "processed" ? null : 0,
        offers: 0,
        spins: 0,
        spin_started_at: 0,
        attempt_count: 0,
        attempts: "[]",
        changed_at: Math.floor(seq / 1000),
      })),
    );
    await tx.saveMany({ table: "messages" }, messages);
    await tx.saveMany({ table: "deliveries" }, deliveries);
    await tx.db
      .updateTable("rooms")
      .set({ seq: seq + drafts.length })
      .where("id", "=", room)
      .execute();
    return [];
  });
  return ids;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
