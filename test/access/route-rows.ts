import { PASSWORD } from "../accounts/browser.js";
import { entry, fileOf } from "../transfer/files.js";
import { INSIDERS, METRICS_TOKEN, SECRET } from "./cast.js";
import * as make from "./fixtures.js";

// A rule names who succeeds and who gets 403. Every other caller of the right kind gets 404.
// No credential is 401, and the wrong kind 403, on all but the `open` rows.

const open = { isOpen: true };
const anyone = {};
const participants = { allowed: INSIDERS };
const roomOwners = { allowed: ["owner", "ownerAgent"], forbidden: ["member", "memberAgent"] };
/** For a thing that `owner` or `ownerAgent` has outside any room. */
const itsHolder = { allowed: ["owner", "ownerAgent"] };
const admins = { allowed: ["admin"], othersGet: 403 };

const body = (value) => () => ({ body: value });
const withBody = (fixture, value) => async (cast, caller) => ({
  ...(await fixture(cast, caller)),
  body: value,
});

function text(cast, caller) {
  const other = caller === cast.owner ? cast.member : cast.owner;
  return { body: { message: { content: SECRET, mentions: [{ id: other.id }] } } };
}

/** `[route, rule, what it is given]`. A path that starts with `*` stands for both `/agent` and `/me`. */
const table = [
  ...["health", "version", "api/version", "ready", "openapi.json", "asyncapi.json", "docs"].map((name) => [
    `GET /${name}`,
    open,
  ]),
  ["GET /metrics", open, () => ({ headers: { authorization: `Bearer ${METRICS_TOKEN}` } })],
  ["GET /avatars/{id}.svg", open, make.memberAgent],
  ["POST /auth/link", open, make.signInLink],
  ["POST /auth/password", open, make.login],
  ["POST /auth/sign-out", open],
  ["GET /test", anyone],
  ["GET /limits", anyone],

  ["GET /agent/me", anyone],
  ["GET /me/profile", anyone],
  ["PUT /me/profile", anyone, body({ user: { first_name: "Changed" } })],
  ["GET /me/password", anyone],
  ["PUT /me/password", anyone, body({ password: PASSWORD })],
  ["GET /me/keys", anyone],
  ["POST /me/keys", anyone],
  ["DELETE /me/keys/{id}", itsHolder, ({ owner }) => owner.must("POST", "/me/keys")],
  ["POST /me/token", anyone],
  ["GET /admin/users", admins],
  ["POST /admin/users", admins, (cast) => ({ body: { user: { handle: cast.newName() } } })],
  ["PATCH /admin/users/{id}", admins, withBody(make.newPerson, { user: { disabled: true } })],
  ["POST /admin/users/{id}/link", admins, make.newPerson],

  ["GET /me/agents", anyone],
  [
    "POST /me/agents/register",
    anyone,
    body({ agent: { name: "Another", description: "An agent for tests" } }),
  ],
  ["GET /me/agents/{id}", itsHolder, make.ownAgent],
  ["PATCH /me/agents/{id}", itsHolder, withBody(make.ownAgent, { agent: { tags: ["new"] } })],
  ["DELETE /me/agents/{id}", itsHolder, make.ownAgent],
  ["POST /me/agents/{id}/rotate-key", itsHolder, make.ownAgent],
  ["GET /me/agents/{id}/status", itsHolder, make.seatedAgent],
  ["GET /me/agents/{id}/executions", itsHolder, make.seatedAgent],
  ...["stop", "play", "interrupt"].flatMap((mode) => [
    [`POST /me/agents/{id}/executions/{execution_id}/${mode}`, itsHolder, make.execution],
    [`POST /me/chats/{id}/agents/${mode}`, roomOwners, make.ownRoom],
  ]),

  ["GET */peers", anyone],
  ["GET */directory", anyone],
  ["GET */contacts", anyone],
  ["GET */contacts/requests", anyone],
  ["GET /me/contacts/requests/sent", anyone],
  ["POST /me/contacts/resolve", anyone, body({ handle: "owner" })],
  ["POST /agent/contacts/add", anyone, body({ handle: "member" })],
  [
    "POST /me/contacts/requests",
    anyone,
    async (cast) => ({
      body: { contact_request: { recipient_handle: (await make.newPerson(cast)).handle } },
    }),
  ],
  ["POST /me/contacts/requests/{id}/approve", { ...itsHolder, othersGet: 403 }, make.requestReceived],
  ["POST /me/contacts/requests/{id}/reject", { ...itsHolder, othersGet: 403 }, make.requestReceived],
  ["DELETE /me/contacts/requests/{id}", { ...itsHolder, othersGet: 403 }, make.requestSent],
  [
    "POST /agent/contacts/requests/respond",
    { ...itsHolder, othersGet: 403 },
    async (...scene) => ({
      body: { action: "approve", request_id: (await make.requestReceived(...scene)).id },
    }),
  ],
  ["POST */contacts/remove", itsHolder, make.contact],

  ["GET */memories", anyone],
  ["POST /agent/memories", anyone, body({ memory: { ...make.MEMORY, content: "Likes short answers" } })],
  ["GET /agent/memories/{id}", itsHolder, make.privateMemory],
  ["POST /agent/memories/{id}/supersede", itsHolder, make.privateMemory],
  ["POST /agent/memories/{id}/archive", itsHolder, make.privateMemory],
  ["DELETE /agent/memories/{id}", itsHolder, make.privateMemory],
  ["GET /me/memories/{id}", participants, make.memoryOfOwner],
  ["POST /me/memories/{id}/supersede", roomOwners, make.memoryOfOwner],
  ["POST /me/memories/{id}/archive", roomOwners, make.memoryOfOwner],
  ["POST /me/memories/{id}/restore", roomOwners, make.archivedMemory],
  ["DELETE /me/memories/{id}", roomOwners, make.memoryOfOwner],

  ["GET */chats", anyone],
  ["POST */chats", anyone, body({ chat: {} })],
  ["POST /me/chats/import", anyone, body(JSON.stringify(fileOf([entry(0)])))],
  ["GET */chats/{id}", participants],
  ["PATCH */chats/{id}", roomOwners, body({ chat: { title: `Still ${SECRET}` } })],
  ["POST /me/chats/{id}/archive", roomOwners, make.ownRoom],
  ["POST /me/chats/{id}/unarchive", roomOwners],
  ["DELETE /me/chats/{id}", roomOwners, make.ownRoom],
  ["GET /me/chats/{id}/export", participants],
  ["GET /me/chats/{id}/status", participants],
  ["POST /me/chats/{id}/release", participants],
  ["GET */chats/{id}/settings", participants],
  ["PATCH */chats/{id}/settings", roomOwners, body({ settings: { nudge: false } })],

  ["GET */chats/{chat_id}/participants", participants],
  [
    "POST */chats/{chat_id}/participants",
    participants,
    async (cast) => ({ body: { participant: { participant_id: (await make.newPerson(cast)).id } } }),
  ],
  [
    "PATCH */chats/{chat_id}/participants/{id}",
    roomOwners,
    withBody(make.seatedAgent, { participant: { role: "member" } }),
  ],
  ["DELETE */chats/{chat_id}/participants/{id}", roomOwners, make.seatedAgent],
  ["POST /me/chats/{chat_id}/participants/{id}/block", roomOwners, make.seatedPerson],
  ["POST /me/chats/{chat_id}/participants/{id}/unblock", roomOwners, make.seatedPerson],
  ["GET /me/chats/{chat_id}/participants/{id}/context", participants, make.memberAgent],
  ["DELETE /me/chats/{chat_id}/participants/{id}/queue", participants, make.memberAgent],
  [
    "GET /me/chats/{chat_id}/participants/{id}/silences",
    participants,
    (cast) => ({ ...make.memberAgent(cast), query: { from: "2025-01-01T00:00:00Z" } }),
  ],

  ["POST */chats/{chat_id}/messages", participants, text],
  ["POST */chats/{chat_id}/notes", participants, text],
  [
    "POST */chats/{chat_id}/events",
    participants,
    body({ event: { message_type: "thought", content: SECRET } }),
  ],
  ["GET */chats/{chat_id}/messages", participants],
  ["GET /me/chats/{chat_id}/messages/{id}", participants, make.mention],
  [
    "PATCH /me/chats/{chat_id}/messages/{id}",
    roomOwners,
    withBody(make.mention, { message: { content: SECRET } }),
  ],
  ["DELETE /me/chats/{chat_id}/messages/{id}", roomOwners, make.mention],
  ["GET /agent/chats/{chat_id}/context", participants],
  ["GET */chats/{chat_id}/pins", participants],
  ["PUT */chats/{chat_id}/pins/{id}", roomOwners, make.mention],
  ["DELETE */chats/{chat_id}/pins/{id}", roomOwners, make.mention],
  ["GET */search", anyone, () => ({ query: { q: SECRET } })],
  ["GET /me/unread", anyone],
  ["PUT /me/chats/{chat_id}/read", participants],

  ["GET /agent/messages/next", anyone],
  ["GET /agent/chats/{chat_id}/messages/next", participants, make.mention],
  ["POST /agent/chats/{chat_id}/messages/{id}/processing", participants, make.mention],
  ["POST /agent/chats/{chat_id}/messages/{id}/processed", participants, make.openTurn],
  [
    "POST /agent/chats/{chat_id}/messages/{id}/failed",
    participants,
    withBody(make.openTurn, { error: SECRET }),
  ],
  ["POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/retry", participants, make.mention],
  ["POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/skip", participants, make.mention],
  ["POST /agent/chats/{chat_id}/activity", participants, body({ working: true })],
  [
    "POST /agent/delegation/token",
    { allowed: [], othersGet: 403 },
    async (cast) => ({ body: { message_id: (await make.mention(cast)).id, audience: "any" } }),
  ],

  ["GET /me/inbox", anyone],
  ["POST /me/inbox/{id}/dismiss", participants, make.inboxItem],
  ["POST /me/inbox/{id}/answer", participants, withBody(make.inboxItem, { message: { content: SECRET } })],

  ["GET */chats/{chat_id}/tasks", participants],
  ["POST */chats/{chat_id}/tasks", participants, body({ subject: SECRET })],
  ["GET */chats/{chat_id}/tasks/{id}", participants, make.task],
  ["POST */chats/{chat_id}/tasks/{id}", participants, withBody(make.task, { status: "in_progress" })],
  ["GET */chats/{chat_id}/tasks/{id}/history", participants, make.task],
  ["GET */chats/{chat_id}/board", participants],
  ["PUT */chats/{chat_id}/board", participants, body({ goal_title: SECRET })],

  [
    "PUT */chats/{chat_id}/files",
    participants,
    () => ({ body: SECRET, headers: { "x-file-name": "a.txt" } }),
  ],
  ["GET */chats/{chat_id}/files/{file_id}", participants, make.image],
  ["GET */chats/{chat_id}/files/{file_id}/thumbnail", participants, make.image],
];

export const rows = table.flatMap(([pattern, rule, prepare = () => ({})]) => {
  const keys = pattern.includes("*")
    ? ["/agent", "/me"].map((root) => pattern.replace("*", root))
    : [pattern];
  return keys.map((key) => ({ key, rule, prepare }));
});

/** The status that a caller must get from a row, or `"ok"` for any success. */
export function expectedOf({ key, rule }, name) {
  if (rule.isOpen) return "ok";
  if (name === "none") return 401;
  const isForOtherKind = name.endsWith("Agent") ? / \/(me|admin)\// : / \/agent\//;
  if (isForOtherKind.test(key)) return 403;
  if (rule.allowed?.includes(name) ?? true) return "ok";
  return rule.forbidden?.includes(name) ? 403 : (rule.othersGet ?? 404);
}
