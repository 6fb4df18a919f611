import { contactJobs } from "./contacts/jobs.js";
import { fileJobs } from "./files/jobs.js";
import { accountJobs } from "./identity/jobs.js";
import type { Job } from "./jobs.js";
import { forgetIdempotencyKeys } from "./messages/idempotency.js";
import { tallyNewRows } from "./messages/tally-blocks.js";
import { retentionJobs } from "./retention/jobs.js";
import { searchJobs } from "./search/jobs.js";
import { supervisionJobs } from "./supervision/jobs.js";

export const allJobs: readonly Job[] = [
  forgetIdempotencyKeys,
  tallyNewRows,
  ...accountJobs,
  ...contactJobs,
  ...fileJobs,
  ...supervisionJobs,
  ...searchJobs,
  ...retentionJobs,
];
