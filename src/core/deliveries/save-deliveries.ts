import type { SaveTarget } from "../../store/engine.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import type { Tx } from "../app.js";
import type { StoredMessage } from "../messages/stored-message.js";

const STATE = "status withheld offers spins spin_started_at attempt_count attempts delivered_at changed_at";

const targetFor = (columns: string): SaveTarget<"deliveries"> => ({
  table: "deliveries",
  onConflict: { key: ["message_id", "agent_id"], update: columns.split(" ") },
});
// SQLite rewrites the index entries of every column that a statement sets, changed or not.
const [stayed, moved] = [targetFor(STATE), targetFor(`due_at ${STATE}`)];

/** Notes where these deliveries stand in line, and returns a function that saves those that have changed. */
export function watchDeliveries(
  messages: readonly StoredMessage[],
): (tx: Tx, changed: ReadonlySet<DeliveryRow>) => Promise<unknown> {
  const dueAt = new Map(messages.flatMap(({ deliveries }) => deliveries.map((row) => [row, row.due_at])));
  return (tx, changed) => {
    const rows = [...changed];
    return Promise.all([
      tx.saveMany(
        stayed,
        rows.filter((row) => row.due_at === dueAt.get(row)),
      ),
      tx.saveMany(
        moved,
        rows.filter((row) => row.due_at !== dueAt.get(row)),
      ),
    ]);
  };
}
