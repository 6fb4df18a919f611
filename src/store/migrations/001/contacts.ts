import type { Migration } from "../migration.js";

export const contacts: Migration = () => [];
