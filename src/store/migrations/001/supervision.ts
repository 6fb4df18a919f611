import type { Migration } from "../migration.js";

export const supervision: Migration = () => [];
