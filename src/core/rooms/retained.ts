import { type App, perApp, type Tx } from "../app.js";
import { Recent } from "../collections.js";
import type { StoredMessage } from "../messages/stored-message.js";
import type { OpenRoom } from "./ledger.js";

/** Stands for a message's other columns, and for each of its deliveries. */
const ROW_CHARACTERS = 300;

/**
 * What earlier batches read and wrote, so that the next need not read it again. It is exact, not a guess:
 * it lasts for one epoch of the store, in which only those batches wrote, and they changed these very objects.
 */
export class Retained {
  /** When each credential that was found live expires. */
  readonly expiries = new Map<string, number>();
  readonly rooms = new Recent<OpenRoom>(15_000, ({ roster }) => roster.size + 1);
  /** New mentions, whose receipts and marks follow within moments. All whom they name are in their room. */
  readonly messages = new Recent<StoredMessage>(
    2 * 1024 * 1024,
    ({ row, deliveries }) =>
      row.content.length + row.metadata.length + ROW_CHARACTERS * (deliveries.length + 1),
  );
  epoch: object | undefined;
}

const retainedOf = perApp(() => new Retained());

/** Nothing where others may write at any time, as in a cluster. */
export function retainedBy(app: App, { epoch }: Tx): Retained | undefined {
  const retained = retainedOf(app);
  if (retained.epoch !== epoch)
    for (const kept of [retained.expiries, retained.rooms, retained.messages]) kept.clear();
  retained.epoch = epoch;
  return epoch && retained;
}

/** Copies those of `ids` that are retained into `found`, and returns the others, each once. */
export function recall<Item extends object>(
  retained: Recent<Item> | undefined,
  ids: Iterable<string>,
  found: Map<string, Item>,
): string[] {
  const missing = new Set<string>();
  for (const id of ids) {
    const item = retained?.get(id);
    if (item) found.set(id, item);
    else missing.add(id);
  }
  return [...missing];
}
