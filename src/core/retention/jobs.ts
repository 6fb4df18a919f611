import type { Job } from "../jobs.js";

export const retentionJobs: Job[] = [];
