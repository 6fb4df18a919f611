import { MINUTE } from "../clock.js";
import type { Job } from "../jobs.js";
import { findDueReview, reviewNextFile } from "./removal.js";

/** Erases the bytes of files that have expired, were never attached or never finished, or lost their messages. */
const reviewFiles: Job = {
  name: "review-files",
  everyMs: MINUTE,
  async run(app, stopping) {
    while (!stopping.aborted && (await findDueReview(app.reader, app.clock.now()))) {
      await app.queue.write((tx) => reviewNextFile(tx, app.clock.now()));
    }
  },
};

export const fileJobs: Job[] = [reviewFiles];
