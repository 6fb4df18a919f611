import type { IdentityTables } from "./identity.js";
import type { RoomTables } from "./rooms.js";

export interface Tables extends IdentityTables, RoomTables {}
