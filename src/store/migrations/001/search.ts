import type { Migration } from "../migration.js";

export const search: Migration = () => [];
