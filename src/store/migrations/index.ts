import { identity } from "./001/identity.js";
import { rooms } from "./001/rooms.js";
import type { Migration } from "./migration.js";

/** One entry for each store format version, oldest first. */
export const versions: readonly (readonly Migration[])[] = [[identity, rooms]];
