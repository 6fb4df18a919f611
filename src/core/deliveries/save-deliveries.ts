import type { SaveTarget } from "../../store/engine.js";
import type { DeliveryRow } from "../../store/tables/rooms.js";
import type { Tx } from "../app.js";

/** A delivery that a transaction has changed, and a copy of it as it was read. */
export interface DeliveryChange {
  row: DeliveryRow;
  before: DeliveryRow;
}

const STATE = "status withheld offers spins spin_started_at attempt_count attempts delivered_at changed_at";

const targetFor = (columns: string): SaveTarget<"deliveries"> => ({
  table: "deliveries",
  onConflict: { key: ["message_id", "agent_id"], update: columns.split(" ") },
});
// SQLite rewrites the index entries of every column that a statement sets, changed or not.
const [stayed, moved] = [targetFor(STATE), targetFor(`due_at ${STATE}`)];

export function saveDeliveries(tx: Tx, changes: readonly DeliveryChange[]): Promise<unknown> {
  const [inPlace, elsewhere]: [DeliveryRow[], DeliveryRow[]] = [[], []];
  for (const { row, before } of changes) (row.due_at === before.due_at ? inPlace : elsewhere).push(row);
  return Promise.all([tx.saveMany(stayed, inPlace), tx.saveMany(moved, elsewhere)]);
}
