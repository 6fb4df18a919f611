import type { Migration } from "../migration.js";

export const cluster: Migration = () => [];
