import type { Session } from "../../store/engine.js";
import type { App } from "../app.js";
import { forgetConnection } from "../identity/presence.js";

const RELEASED_PER_COMMIT = 50;

function orphanedConnections(app: App, { db }: Session): Promise<{ id: string }[]> {
  return db
    .selectFrom("connections")
    .select("id")
    .where("node_id", "<>", app.nodeId)
    .where("node_id", "not in", db.selectFrom("nodes").select("id").where("expires_at", ">", 0))
    .limit(RELEASED_PER_COMMIT)
    .execute();
}

/** Shows as disconnected whoever had a socket on a server that ended without closing it. */
export async function sweepGoneNodes(app: App): Promise<void> {
  for (let isDone = false; !isDone; ) {
    isDone = await app.queue.write(async (tx) => {
      const orphans = await orphanedConnections(app, tx);
      for (const { id } of orphans) await forgetConnection(app, tx, id);
      if (orphans.length === RELEASED_PER_COMMIT) return false;
      // Last, so that another node takes over if this one dies on the way. A node that was found gone
      // only just now still has its sockets, and stays for the next sweep.
      await tx.db
        .deleteFrom("nodes")
        .where("expires_at", "=", 0)
        .where("id", "not in", tx.db.selectFrom("connections").select("node_id"))
        .execute();
      return true;
    });
  }
}
