import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startTestServer } from "../../src/testing/index.js";

test("a stopping server answers the request under way, and waits for no idle connection", async () => {
  const server = await startTestServer();
  const { apiKey } = await server.addUser("alice");
  const [unused, busy] = [0, 1].map(() => connect(Number(new URL(server.url).port), "127.0.0.1"));
  const body = '{"chat":{}}';
  busy.write(
    `POST /api/v1/me/chats HTTP/1.1\r\nhost: localhost\r\nx-api-key: ${apiKey}\r\nexpect: 100-continue\r\n` +
      `content-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n`,
  );
  await once(busy, "readable");

  const stopped = server.close();
  expect(await text(unused)).toBe("");
  busy.write(body);
  expect(await text(busy)).toContain("HTTP/1.1 201");
  await stopped;
});
