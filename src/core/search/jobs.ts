import { SECOND } from "../clock.js";
import type { Job } from "../jobs.js";
import { followRooms } from "../rooms/follow-rooms.js";
import { indexRooms } from "./indexing.js";

/** A search indexes whatever it finds left, so this job only keeps that little. */
export const searchJobs: Job[] = [followRooms("index-new-rows", SECOND, indexRooms)];
