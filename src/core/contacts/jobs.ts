import type { Job } from "../jobs.js";

export const contactJobs: Job[] = [];
