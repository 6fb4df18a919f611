import type { Migration } from "../migration.js";

export const files: Migration = () => [];
