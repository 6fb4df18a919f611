import type { Job } from "../jobs.js";

export const supervisionJobs: Job[] = [];
