import type { Job } from "../jobs.js";

export const transferJobs: Job[] = [];
