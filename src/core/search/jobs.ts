import type { Job } from "../jobs.js";

export const searchJobs: Job[] = [];
