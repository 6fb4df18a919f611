import type { AccountTables } from "./accounts.js";
import type { ClusterTables } from "./cluster.js";
import type { ContactTables } from "./contacts.js";
import type { FileTables } from "./files.js";
import type { IdentityTables } from "./identity.js";
import type { MemoryTables } from "./memories.js";
import type { RoomTables } from "./rooms.js";
import type { SearchTables } from "./search.js";
import type { SupervisionTables } from "./supervision.js";
import type { TaskTables } from "./tasks.js";
import type { UnreadTables } from "./unread.js";

export interface Tables
  extends IdentityTables,
    RoomTables,
    AccountTables,
    ContactTables,
    MemoryTables,
    TaskTables,
    FileTables,
    SupervisionTables,
    SearchTables,
    UnreadTables,
    ClusterTables {}
