import type { Session } from "../../store/engine.js";
import { DAY, MINUTE } from "../clock.js";
import type { Job } from "../jobs.js";
import { endRequest, pendingRequests } from "./requests.js";

const REQUEST_LIFETIME = 30 * DAY;
const CHUNK = 25;

const expireRequests: Job = {
  name: "expire-contact-requests",
  everyMs: MINUTE,
  async run(app, stopping) {
    const due = (session: Session) =>
      pendingRequests(session)
        .where("inserted_at", "<=", app.clock.now() - REQUEST_LIFETIME)
        .limit(CHUNK)
        .execute();
    while (!stopping.aborted && (await due(app.reader)).length > 0) {
      await app.queue.write(async (tx) => {
        for (const request of await due(tx)) await endRequest(app, tx, request, "expired");
      });
    }
  },
};

export const contactJobs: Job[] = [expireRequests];
