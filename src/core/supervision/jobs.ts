import type { Job } from "../jobs.js";
import { reviewRooms } from "./review.js";
import { sendWebhooks } from "./webhook.js";

export const supervisionJobs: readonly Job[] = [reviewRooms, sendWebhooks];
