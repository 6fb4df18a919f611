import { MINUTE, SECOND } from "../clock.js";
import type { Job } from "../jobs.js";
import { purgeRooms } from "./purge.js";
import { expireToolEvents } from "./tool-events.js";

export const retentionJobs: Job[] = [
  { name: "purge-rooms", everyMs: 5 * SECOND, run: purgeRooms },
  { name: "expire-tool-events", everyMs: 10 * MINUTE, run: expireToolEvents },
];
