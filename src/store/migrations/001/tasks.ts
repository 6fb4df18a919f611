import type { Migration } from "../migration.js";

export const tasks: Migration = () => [];
