import type { Job } from "../jobs.js";

export const clusterJobs: Job[] = [];
