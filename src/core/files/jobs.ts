import type { Job } from "../jobs.js";

export const fileJobs: Job[] = [];
