import type { Migration } from "../migration.js";

export const memories: Migration = () => [];
