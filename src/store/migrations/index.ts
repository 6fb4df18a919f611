import { accounts } from "./001/accounts.js";
import { cluster } from "./001/cluster.js";
import { contacts } from "./001/contacts.js";
import { files } from "./001/files.js";
import { identity } from "./001/identity.js";
import { memories } from "./001/memories.js";
import { rooms } from "./001/rooms.js";
import { search } from "./001/search.js";
import { supervision } from "./001/supervision.js";
import { tasks } from "./001/tasks.js";
import { unread } from "./001/unread.js";
import type { Migration } from "./migration.js";

/** One entry for each store format version, oldest first. */
export const versions: readonly (readonly Migration[])[] = [
  [identity, rooms, accounts, contacts, memories, tasks, files, supervision, search, unread, cluster],
];
