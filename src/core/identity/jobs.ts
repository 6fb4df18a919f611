import type { Job } from "../jobs.js";

export const accountJobs: Job[] = [];
