import { randomUUID } from "node:crypto";
import { expect } from "vitest";

export const PLANNER = "22222222-2222-4222-8222-222222222222";
export const DANA = "11111111-1111-4111-8111-111111111111";
const START = Date.parse("2025-03-01T09:00:00.250Z");

/** A row in Band's export format, `second` seconds into the room. */
export const entry = (second, fields = {}) => ({
  id: randomUUID(),
  insertedAt: new Date(START + second * 1000).toISOString(),
  messageType: "text",
  content: `Row ${second}`,
  threadId: null,
  metadata: {},
  senderId: PLANNER,
  senderType: "Agent",
  senderName: "planner",
  ...fields,
});

export const fileOf = (messages, title = "Moved here") => ({
  room: { id: randomUUID(), title },
  exportedAt: "2025-03-02T00:00:00.000Z",
  scope: "full",
  filters: { participants: [], types: ["text"] },
  messages,
});

/** One row of each shape that Band writes. */
export const bandRows = () => [
  entry(0, {
    messageType: "participant",
    content: "planner joined the conversation",
    metadata: { action: "joined", participantId: PLANNER, participantType: "Agent" },
  }),
  entry(1, {
    content: `@[[${PLANNER}]] Prices are in €.\n\nRound **down**.`,
    metadata: {
      deliveryStatus: { [PLANNER]: { status: "processing", currentAttempt: 1, attempts: [] } },
      mentions: [{ id: PLANNER, handle: "dana/planner", name: "planner", avatarUrl: null }],
      status: "sent",
    },
    senderId: DANA,
    senderType: "User",
    senderName: "Dana",
  }),
  entry(2, { messageType: "thought", content: "먼저 확인합니다.\n" }),
  entry(3, {
    messageType: "tool_result",
    content: '\uFEFF{"output": "C:\\\\work\r\n\uFEFF<b>😀</b>"}',
    metadata: { toolCallId: "call-1", byFile: { "README.md": 1, "X-Id": 2 } },
  }),
  entry(4, { messageType: "memory", content: "Remembered the rounding rule" }),
];

export const importAs = async (person, file) => (await person.must("POST", "/me/chats/import", file)).id;

export async function exportAs(person, room) {
  const { status, body } = await person.get(`/me/chats/${room}/export`);
  expect(status).toBe(200);
  return body;
}

export const historyOf = (person, room) =>
  person.must("GET", `/me/chats/${room}/messages?include=system&sort_order=asc&limit=100`);

/** A body that sends the start of a file, and then waits for `finish` or `fail`. */
export function haltingBody(messages) {
  const text = JSON.stringify(fileOf(messages));
  let controller: ReadableStreamDefaultController;
  const body = new ReadableStream({
    start(given) {
      controller = given;
      controller.enqueue(Buffer.from(text.slice(0, -2)));
    },
  });
  return {
    body,
    finish() {
      controller.enqueue(Buffer.from(text.slice(-2)));
      controller.close();
    },
    fail: () => controller.error(new Error("The client went away")),
  };
}
