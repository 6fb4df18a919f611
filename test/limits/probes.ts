import { randomUUID } from "node:crypto";
import { once } from "node:events";
import sharp from "sharp";
import { WebSocket } from "ws";
import { limits } from "../../src/contract/limits.js";
import { newId } from "../../src/core/ids.js";
import { MEMORY } from "../access/fixtures.js";
import { filesOf } from "../files/support.js";
import { request } from "../support/http.js";
import { head, stalledClient } from "../support/raw-http.js";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { entry, fileOf } from "../transfer/files.js";

// Each probe takes the scene and a size: first its limit, then one more.

/** Two UTF-16 units and four bytes, so a limit that counted either would show. */
const characters = (count) => "😀".repeat(count);
const nested = (levels) => (levels === 0 ? 1 : { inner: nested(levels - 1) });
const padded = (value, bytes) => JSON.stringify(value).padEnd(bytes);
const inRoom = ({ alice, room }, path, body, headers?) =>
  alice.post(`/me/chats/${room}/${path}`, body, headers);
const note = (scene, message, headers?) =>
  inRoom(scene, "notes", { message: { content: "Hello", ...message } }, headers);
const event = (scene, fields) =>
  inRoom(scene, "events", { event: { message_type: "thought", content: "Hello", ...fields } });
const importing = ({ alice }, file) => alice.post("/me/chats/import", file);
const lastOf = async (count, make) =>
  (await Promise.all(times(count, make))).find(({ error }) => error) ?? {};
const query = (count) => encodeURIComponent(characters(count));

/** A file whose rows end at these offsets, padded with spaces. */
function* spacedFile(offsets, bytes) {
  let written = 0;
  for (const [index, offset] of offsets.entries()) {
    const row = JSON.stringify(entry(index));
    const start = index === 0 ? '{"messages":[' : ",";
    yield Buffer.concat([
      Buffer.from(start),
      Buffer.alloc(offset - written - start.length - row.length, " "),
    ]);
    yield Buffer.from(row);
    written = offset;
  }
  yield Buffer.from("]}".padEnd(bytes - written));
}

async function sendFrame({ alice }, text) {
  const { ws, closed } = await alice.connect();
  ws.send(text);
  return Promise.race([once(ws, "message").then(() => "answered"), closed]);
}

/** Each resolves to a reply: a success at the limit, and past it a refusal that names the limit. */
export const refusing = {
  request_body_bytes: ({ alice }, n) => alice.post("/me/chats", padded({}, n)),
  request_body_depth: ({ alice }, n) => alice.post("/me/chats", nested(n)),
  request_body_parts: ({ alice }, n) => alice.post("/me/chats", { list: Array(n - 1).fill('\\",[\\') }),
  public_body_bytes: ({ server }, n) =>
    request(`${server.url}/api/v1/auth/sign-out`, { method: "POST", body: padded({}, n) }),
  text_characters: (scene, n) => note(scene, { content: characters(n) }),
  text_encoded_bytes(scene, n) {
    const tokens = Math.floor((n - 2) / "@[[]] ".padEnd(42).length);
    const content = "@Bot ".repeat(tokens) + ".".repeat(n - 2 - tokens * 42);
    return note(scene, { content, mentions: [{ id: scene.bot.id }] });
  },
  async mentions_per_message(scene, n) {
    scene.crowd ??= await Promise.all(times(n + 1, (index) => scene.alice.agent(`Agent ${index}`)));
    scene.hall ??= await scene.alice.room(...scene.crowd);
    const message = { content: "All of you", mentions: scene.crowd.slice(0, n).map(({ id }) => ({ id })) };
    return scene.alice.post(`/me/chats/${scene.hall}/messages`, { message });
  },
  async attachments_per_message(scene, n) {
    const files = await Promise.all(times(n, () => filesOf(scene.alice, scene.room).upload("Text")));
    return note(scene, { attachment_ids: files.map(({ id }) => id) });
  },
  event_content_bytes: (scene, n) => event(scene, { content: "é".repeat(n >> 1) + ".".repeat(n % 2) }),
  metadata_bytes: (scene, n) => event(scene, { metadata: { é: "x".repeat(n - 9) } }),
  metadata_depth: (scene, n) => event(scene, { metadata: nested(n) }),
  title_characters: ({ alice }, n) => alice.post("/me/chats", { chat: { title: characters(n) } }),
  idempotency_key_characters: (scene, n) => note(scene, {}, { "idempotency-key": "k".repeat(n) }),
  async long_poll_seconds({ alice, bot, room }, n) {
    await alice.say(room, "There is no need to wait", bot);
    return bot.get(`/agent/chats/${room}/messages/next?wait=${n}`);
  },
  async pins_per_room({ alice }, n) {
    const room = await alice.room();
    return lastOf(n, async () => alice.put(`/me/chats/${room}/pins/${await alice.say(room, "Rule")}`));
  },
  async keys_per_person({ alice }, n) {
    const held = (await alice.must("GET", "/me/keys")).length;
    return lastOf(n - held, () => alice.post("/me/keys"));
  },
  tags_per_agent: ({ alice, bot }, n) =>
    alice.patch(`/me/agents/${bot.id}`, { agent: { tags: times(n, (index) => `tag ${index}`) } }),
  password_characters: ({ alice }, n) => alice.put("/me/password", { password: characters(n) }),
  async contact_request_characters({ server, bot }, n) {
    const { handle } = await server.user(`friend-${n}`);
    return bot.post("/agent/contacts/add", { handle, message: characters(n) });
  },
  memory_characters: ({ bot }, n) =>
    bot.post("/agent/memories", { memory: { ...MEMORY, content: characters(n), thought: characters(n) } }),
  memory_query_characters: ({ bot }, n) => bot.get(`/agent/memories?content_query=${query(n)}`),
  task_heading_characters: (scene, n) => inRoom(scene, "tasks", { subject: characters(n) }),
  task_text_characters: (scene, n) => inRoom(scene, "tasks", { subject: "Task", detail: characters(n) }),
  file_bytes: ({ alice, room }, n) => filesOf(alice, room).tryUpload(ReadableStream.from([Buffer.alloc(n)])),
  file_name_characters: ({ alice, room }, n) =>
    filesOf(alice, room).tryUpload("Text", { "x-file-name": query(n) }),
  async import_bytes(scene, n) {
    if (n <= limits.import_bytes) {
      const offsets = times(100, (index) => Math.floor(((index + 1) * n) / 101));
      return importing(scene, ReadableStream.from(spacedFile(offsets, n)));
    }
    const headers = { "x-api-key": scene.alice.apiKey, "content-length": n };
    const { status, text } = await stalledClient(scene.server.url, head("POST /me/chats/import", headers))
      .answer;
    return { status, error: { message: text } };
  },
  import_row_bytes(scene, n) {
    // The reader measures a row after each 32 KiB.
    const end = n + (n > limits.import_row_bytes ? 32 * 1024 : 0);
    return importing(scene, Buffer.concat([...spacedFile([end], 0)]));
  },
  import_name_characters: (scene, n) => importing(scene, fileOf([entry(0, { senderName: characters(n) })])),
  import_metadata_bytes: (scene, n) =>
    importing(scene, fileOf([entry(0, { metadata: { é: "x".repeat(n - 9) } })])),
  import_participants: (scene, n) =>
    importing(scene, fileOf(times(n, (index) => entry(index, { senderId: randomUUID() })))),
  search_query_characters: ({ alice }, n) => alice.get(`/me/search?q=${query(n)}`),
};

async function attemptsAfter({ alice, bot, room }, count, error) {
  const id = await alice.say(room, "Try it", bot);
  await bot.mark(room, id, ...times(count, () => "processing"));
  await bot.must("POST", `/agent/chats/${room}/messages/${id}/failed`, { error });
  return (await alice.must("GET", `/me/chats/${room}/messages/${id}`)).metadata.delivery_status[bot.id]
    .attempts;
}

async function roomOfMentions({ alice, bot, storage }, count) {
  const room = await alice.room(bot);
  const drafts = times(count, () => ({ sender: alice, mentions: [bot] }));
  await seedRows(await openDirectly({ storage }), room, drafts);
  return room;
}

/** Copies a room and the person's seat in it, faster than requests could make them. */
async function manyRooms({ storage }, person, count) {
  const [model, ids] = [await person.room(), times(count, () => newId())];
  await (await openDirectly({ storage })).transact("exclusive", async (tx) => {
    const [room] = await tx.db.selectFrom("rooms").selectAll().where("id", "=", model).execute();
    const [seat] = await tx.db.selectFrom("participants").selectAll().where("room_id", "=", model).execute();
    await tx.saveMany(
      { table: "rooms" },
      ids.map((id) => ({ ...room, id })),
    );
    await tx.saveMany(
      { table: "participants" },
      ids.map((id) => ({ ...seat, id, room_id: id })),
    );
    return [];
  });
  return ids;
}

/** Each resolves to how much was kept, which is the limit both times. */
export const capping = {
  attempts_kept: async (scene, n) => (await attemptsAfter(scene, n, "It broke")).length,
  attempt_error_characters: async (scene, n) =>
    [...(await attemptsAfter(scene, 1, characters(n)))[0].error].length,
  page_size: async (scene, n) =>
    (await scene.alice.must("GET", `/me/chats/${await roomOfMentions(scene, n)}/messages?limit=${n}`)).length,
  queue_count: async (scene, n) =>
    (await scene.alice.must("GET", `/me/chats/${await roomOfMentions(scene, n)}/status`)).agents[0].queue
      .waiting,
  async questions_per_agent({ alice, bot }, n) {
    const room = await alice.room(bot);
    await Promise.all(times(n, () => bot.emit(room, "attention", "May I?", { kind: "question" })));
    return (await alice.get(`/me/inbox?chat_room_id=${room}`)).body.metadata.total_count;
  },
  async socket_topics(scene, n) {
    const channels = ["chat_room", "room_participants", "room_activity", "room_tasks", "room_settings"];
    scene.busy ??= await scene.server.user("busy");
    scene.rooms ??= await manyRooms(scene, scene.busy, n / channels.length + 1);
    const topics = scene.rooms.flatMap((id) => channels.map((name) => `${name}:${id}`)).slice(0, n);
    const url = `${scene.server.url}/api/v1/socket/websocket?vsn=2.0.0&api_key=${scene.busy.apiKey}`;
    const ws = new WebSocket(url);
    await once(ws, "open");
    const replies = [];
    await new Promise((resolve) => {
      ws.on("close", resolve).on("message", (data) => replies.push(JSON.parse(data)[4]) === n && ws.close());
      for (const topic of topics) ws.send(JSON.stringify(["1", "1", topic, "phx_join", {}]));
    });
    return replies.filter(({ status }) => status === "ok").length;
  },
};

/** Each is a probe, what it resolves to at the limit, and what past it. */
export const changing = {
  tokens_per_report: [
    async ({ alice, bot }, n) => {
      const room = await alice.room(bot);
      await bot.emit(room, "task", "Done", { band_usage: { input_tokens: n } });
      return (await alice.must("GET", `/me/chats/${room}/status`)).usage?.input_tokens === n;
    },
    true,
    false,
  ],
  thumbnail_source_pixels: [
    async ({ alice, room }, n) => {
      const size = { width: 10_000, height: Math.ceil(n / 10_000), channels: 3, background: "teal" };
      const image = await sharp({ create: size }).jpeg({ optimiseCoding: false }).toBuffer();
      return (await filesOf(alice, room).upload(image)).has_thumb;
    },
    true,
    false,
  ],
  silence_search_steps: [
    async (scene, n) => {
      // Rows 800 s apart, so that a threshold of 900 s passes one in each step.
      const rows = times(n + 2, (index) => entry(index * 800));
      const room = (await importing(scene, fileOf(rows))).data.id;
      const [{ sender_id }] = await scene.alice.must("GET", `/me/chats/${room}/messages`);
      const span = `from=${rows[0].insertedAt}&to=${entry((n - 1) * 800 + 901).insertedAt}`;
      const path = `/me/chats/${room}/participants/${sender_id}/silences?${span}`;
      return (await scene.alice.must("GET", path)).complete;
    },
    true,
    false,
  ],
  socket_frame_bytes: [
    (scene, n) => sendFrame(scene, padded([null, "1", "phoenix", "heartbeat", {}], n)),
    "answered",
    1009,
  ],
  socket_ref_characters: [
    (scene, n) => sendFrame(scene, JSON.stringify([null, "r".repeat(n), "phoenix", "heartbeat", {}])),
    "answered",
    1011,
  ],
};
