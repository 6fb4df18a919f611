import type { Migration } from "../migration.js";

export const accounts: Migration = () => [];
