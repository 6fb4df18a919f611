import type { Migration } from "../migration.js";

export const unread: Migration = () => [];
