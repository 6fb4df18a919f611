import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { sql } from "kysely";
import sharp from "sharp";
import { expect } from "vitest";
import { NOT_MOVED } from "../../src/store/move/move-to-postgres.js";
import { connect } from "../../src/store/open-store.js";
import { ManualClock, startTestServer } from "../../src/testing/index.js";
import { Actor } from "../support/actor.js";
import { request } from "../support/http.js";

const PASSWORD = "correct horse battery";
const AWKWARD_TEXT = "Grüße, 東京 😀 'single' \"double\" \\x41 \\N {braces},\ttab\r\nsecond line";
/** Enough for the older ones to be tallied. */
const LONG_ROOM_ROWS = 760;

/** A server on `storage` whose clock stands at `now`. */
export async function openWorkspace(storage, now = Date.now(), settings = {}) {
  const clock = new ManualClock();
  await clock.advance(now - clock.now());
  const usual = { rateLimit: 0, publicUrl: "http://localhost:4000" };
  return Object.assign(await startTestServer({ ...usual, ...storage, ...settings, clock }), { clock });
}

const signIn = (server, password) =>
  request(`${server.url}/api/v1/auth/password`, { method: "POST", body: { login: "alice", password } });

async function addAccounts(server, { alice, bob, bot }) {
  await alice.must("PUT", "/me/password", { password: PASSWORD });
  await signIn(server, "a wrong password");
  await alice.must("POST", `/admin/users/${bob.id}/link`);
  const contact_request = { recipient_handle: "bob", message: AWKWARD_TEXT };
  const { id } = await alice.must("POST", "/me/contacts/requests", { contact_request });
  await bob.must("POST", `/me/contacts/requests/${id}/approve`);
  const kind = { system: "long_term", type: "semantic", segment: "user", scope: "organization" };
  await bot.must("POST", "/agent/memories", {
    memory: { ...kind, content: AWKWARD_TEXT, thought: "Useful" },
  });
  return ["/me/profile", "/me/keys", "/me/agents", "/admin/users", "/me/contacts", "/me/memories"];
}

async function addConversation({ alice, bot }, room) {
  const chat = `/chats/${room}`;
  await bot.mark(room, await alice.say(room, AWKWARD_TEXT, bot), "processing", "processed");
  await bot.mark(room, await alice.say(room, "This one fails", bot), "processing", "failed");
  await bot.emit(room, "tool_call", '{"name":"lookup"}', {
    band_usage: { input_tokens: 1e9, output_tokens: 2 },
  });
  await bot.emit(room, "attention", "Which branch?", { kind: "question" });
  await alice.must("PUT", `/me${chat}/read`, {});
  await alice.must("PUT", `/me${chat}/board`, { goal_title: "Ship it" });
  await alice.must("POST", `/me${chat}/tasks`, { subject: "Write the notes" });
  await bot.must("POST", `/agent${chat}/tasks/1`, { status: "in_progress", comment: "Begun" });
  const parts = ["messages", "participants", "board", "tasks", "tasks/1/history", "settings"];
  return [...parts.map((part) => `/me${chat}/${part}`), `/me/search?q=grusse&chat_id=${room}`];
}

async function addFiles({ alice }, room) {
  const files = `/me/chats/${room}/files`;
  const upload = async (bytes, name) => (await alice.must("PUT", files, bytes, { "x-file-name": name })).id;
  const picture = sharp({ create: { width: 8, height: 8, channels: 3, background: "teal" } });
  const image = await upload(await picture.png().toBuffer(), "teal.png");
  const everyByte = Buffer.from(Array.from({ length: 600_000 }, (_, index) => index % 256));
  const unattached = await upload(everyByte, "bytes.bin");
  await alice.must("POST", `/me/chats/${room}/notes`, {
    message: { content: "Here", attachment_ids: [image] },
  });
  return [`${files}/${image}`, `${files}/${image}/thumbnail`, `${files}/${unattached}`];
}

async function addLongRoom({ alice }) {
  const room = await alice.room();
  const lanes = Array.from({ length: 20 }, async (_, lane) => {
    for (let row = lane; row < LONG_ROOM_ROWS; row += 20) await alice.say(room, `Row ${row}`);
  });
  await Promise.all(lanes);
  return [`/me/chats/${room}/messages?page=140&page_size=5`];
}

async function addImportedRoom({ alice }, original) {
  const { bytes } = await alice.get(`/me/chats/${original}/export`);
  const { id } = await alice.must("POST", "/me/chats/import", bytes);
  return [`/me/chats/${id}/messages`];
}

const sendOnce = (alice, { room, bot }) =>
  alice.must(
    "POST",
    `/me/chats/${room}/messages`,
    { message: { content: "Still waiting", mentions: [{ id: bot.id }] } },
    { "idempotency-key": "once" },
  );

async function readPages(actor, paths) {
  const pages = {};
  for (const path of paths) {
    const { status, body, bytes } = await actor.get(path);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${bytes}`);
    pages[path] = body ?? createHash("sha256").update(bytes).digest("hex");
  }
  return pages;
}

async function fill(server) {
  const alice = new Actor(server, await server.addUser("alice", { admin: true }));
  const bob = new Actor(server, await server.addUser("bob"));
  const cast = { alice, bob, bot: await alice.agent("Bot") };
  const room = await alice.room(cast.bot, bob);
  const paths = [
    ...(await addAccounts(server, cast)),
    ...(await addConversation(cast, room)),
    ...(await addFiles(cast, room)),
    ...(await addImportedRoom(cast, room)),
    ...(await addLongRoom(cast)),
    ...["/me/chats", "/me/unread", "/me/inbox", `/me/chats/${room}/status`],
  ];
  const sent = await sendOnce(alice, { room, bot: cast.bot });
  // Lets the jobs tally, index and review.
  await server.clock.advance(10_000);
  const credentials = ({ id, handle, apiKey }) => ({ id, handle, apiKey });
  return {
    now: server.clock.now(),
    room,
    alice: credentials(alice),
    bot: credentials(cast.bot),
    token: (await alice.must("POST", "/me/token")).token,
    sent,
    pages: await readPages(alice, paths),
    queue: await readPages(cast.bot, [`/agent/chats/${room}/messages?status=all`]),
  };
}

/** The number of rows in each table. */
export async function countRows(storage) {
  const engine = await connect(storage, () => {});
  const query = async (text) => (await sql.raw(text).execute(engine.reader.db)).rows;
  const tables = await query(
    storage.databaseUrl
      ? "select tablename as name from pg_tables where schemaname = current_schema()"
      : "select name from sqlite_schema where type = 'table'",
  );
  const counts = {};
  for (const { name } of tables.filter(({ name }) => !NOT_MOVED.test(name))) {
    [{ count: counts[name] }] = await query(`select count(*) as count from ${name}`);
  }
  await engine.close();
  return counts;
}

/**
 * Makes a workspace with rows in every table, through the API alone. Resolves to a record, in plain JSON,
 * of its keys and of what its server answered, which `expectWhole` holds a copy to.
 */
export async function writeFullWorkspace(storage) {
  // A webhook is stored for as long as its receiver refuses it.
  const receiver = createServer((_, response) => response.writeHead(500).end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const webhookUrl = `http://127.0.0.1:${receiver.address().port}`;
  const server = await openWorkspace(storage, Date.now(), { webhookUrl });
  const record = await fill(server).finally(() => Promise.all([server.close(), receiver.close()]));
  const rows = await countRows(storage);
  const empty = Object.keys(rows).filter((table) => rows[table] === 0);
  if (empty.length > 0) throw new Error(`Give these tables rows in ${import.meta.filename}: ${empty}`);
  return { ...record, rows };
}

/** Opens a copy, and checks that it answers as the original did, takes its credentials, and goes on working. */
export async function expectWhole(storage, record) {
  const server = await openWorkspace(storage, record.now);
  try {
    const [alice, bot] = [new Actor(server, record.alice), new Actor(server, record.bot)];
    expect(await readPages(alice, Object.keys(record.pages))).toMatchObject(record.pages);
    expect(await readPages(bot, Object.keys(record.queue))).toMatchObject(record.queue);
    expect(await sendOnce(alice, record), "a repeated send").toMatchObject(record.sent);
    expect((await signIn(server, PASSWORD)).status).toBe(200);
    const headers = { authorization: `Bearer ${record.token}` };
    expect((await request(`${server.url}/api/v1/me/profile`, { headers })).status).toBe(200);

    const id = await alice.say(record.room, "Afterwards", bot);
    await bot.mark(record.room, id, "processing", "processed");
    expect(await alice.must("GET", "/me/search?q=afterwards")).toMatchObject([{ id }]);
  } finally {
    await server.close();
  }
}
