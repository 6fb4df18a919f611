import { createHash } from "node:crypto";
// Resolved from the root package, so that both sides run the same SQLite and it is compiled once.
import Database from "better-sqlite3";
import type { Message, Sender } from "./message.js";
import { membersOf, type Room } from "./roster.js";

const SCHEMA = `
  CREATE TABLE accounts (id TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, key_hash TEXT UNIQUE);
  CREATE TABLE memberships (room_id TEXT, account_id TEXT, PRIMARY KEY (room_id, account_id)) WITHOUT ROWID;
  CREATE TABLE messages (
    id TEXT PRIMARY KEY, room_id TEXT NOT NULL, sender_id TEXT NOT NULL,
    content TEXT NOT NULL, metadata TEXT NOT NULL, inserted_at TEXT NOT NULL
  );
  CREATE INDEX messages_by_room ON messages (room_id, inserted_at);
  CREATE TABLE deliveries (
    message_id TEXT, agent_id TEXT, room_id TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending', attempts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (message_id, agent_id)
  ) WITHOUT ROWID;
  CREATE INDEX open_deliveries ON deliveries (agent_id, room_id, message_id) WHERE status <> 'processed';
`;

const hashKey = (apiKey: string): string => createHash("sha256").update(apiKey).digest("hex");

export function openStore(path: string, rooms: Room[]) {
  const db = new Database(path);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = FULL");
  db.exec(SCHEMA);
  db.transaction(seed)(db, rooms);

  const selectAccount = db.prepare<[string], Sender>(
    "SELECT id, name, kind FROM accounts WHERE key_hash = ?",
  );
  const selectMembership = db.prepare("SELECT 1 FROM memberships WHERE room_id = ? AND account_id = ?");
  const insertMessage = db.prepare("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)");
  const insertDelivery = db.prepare(
    "INSERT INTO deliveries (message_id, agent_id, room_id) VALUES (?, ?, ?)",
  );
  const ofDelivery = "WHERE message_id = ? AND agent_id = ? AND room_id = ?";
  const transitions = {
    processing: db.prepare(
      `UPDATE deliveries SET status = 'processing', attempts = attempts + 1 ${ofDelivery}`,
    ),
    processed: db.prepare(
      `UPDATE deliveries SET status = 'processed' ${ofDelivery} AND status = 'processing'`,
    ),
  };

  return {
    findAccount: (apiKey: string): Sender | undefined => selectAccount.get(hashKey(apiKey)),
    isMember: (roomId: string, accountId: string): boolean =>
      selectMembership.get(roomId, accountId) !== undefined,
    saveMessage: db.transaction((message: Message): void => {
      const { id, chat_room_id: roomId, sender_id: senderId, content, metadata } = message;
      insertMessage.run(id, roomId, senderId, content, JSON.stringify(metadata), message.inserted_at);
      for (const mention of metadata.mentions) insertDelivery.run(id, mention.id, roomId);
    }),
    setStatus: (status: keyof typeof transitions, messageId: string, agentId: string, roomId: string) =>
      transitions[status].run(messageId, agentId, roomId).changes === 1,
  };
}

function seed(db: Database.Database, rooms: Room[]): void {
  const insertAccount = db.prepare("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?)");
  const insertMembership = db.prepare("INSERT INTO memberships VALUES (?, ?)");
  for (const room of rooms) {
    for (const member of membersOf(room)) {
      insertAccount.run(member.id, member.name, member.kind, hashKey(member.apiKey));
      insertMembership.run(room.id, member.id);
    }
  }
}
