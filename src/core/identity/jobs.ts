import type { Session } from "../../store/engine.js";
import { MINUTE } from "../clock.js";
import type { Job } from "../jobs.js";
import { revoke } from "./credentials.js";
import { finishDeletions, finishDepartures } from "./departures.js";

const CHUNK = 200;

const purgeExpired: Job = {
  name: "purge-expired-credentials",
  everyMs: MINUTE,
  async run(app, stopping) {
    for (const table of ["credentials", "sign_in_links", "sign_in_failures"] as const) {
      const expired = ({ db }: Session) =>
        db.selectFrom(table).select("id").where("expires_at", "<=", app.clock.now()).limit(CHUNK);
      while (!stopping.aborted && (await expired(app.reader).executeTakeFirst())) {
        await app.queue.write(async (tx) => {
          if (table === "credentials")
            await revoke(tx, tx.db.deleteFrom(table).where("id", "in", expired(tx)));
          else await tx.db.deleteFrom(table).where("id", "in", expired(tx)).execute();
        });
      }
    }
  },
};

const finishInterrupted: Job = {
  name: "finish-departures",
  everyMs: MINUTE,
  async run(app, stopping) {
    await finishDepartures(app, { stopping });
    await finishDeletions(app, stopping);
  },
};

export const accountJobs: Job[] = [purgeExpired, finishInterrupted];
