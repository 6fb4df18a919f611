import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { WebhookBody } from "../../src/contract/inbox.js";
import { ask, HOUR, inboxOf, MINUTE, SECOND, team } from "./scene.js";

const SECRET = `whsec_${Buffer.from("a secret for this test alone").toString("base64")}`;

/** A team whose webhook goes to a receiver that answers with `receiver.status`, or never if that is 0. */
async function withReceiver(webhookSecret = SECRET) {
  const receiver = Object.assign(new EventEmitter(), { status: 200, posts: [] });
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    receiver.posts.push({
      raw,
      headers: request.headers,
      url: request.url,
      ...WebhookBody.parse(JSON.parse(raw)),
    });
    if (receiver.status) response.writeHead(receiver.status, { location: "/elsewhere" }).end();
    receiver.emit("post");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const webhookUrl = `http://127.0.0.1:${server.address().port}/hooks/private-token`;
  return { ...(await team({ webhookUrl, webhookSecret })), receiver, posts: receiver.posts };
}

test.each([
  [SECRET, undefined],
  ["plain words", { format: "raw" }],
])("each new item is posted once, signed with %j", async (secret, options) => {
  const { workspace, clock, alice, bot, room, posts } = await withReceiver(secret);
  await alice.add(room, await workspace.user("bob"));
  await ask(bot, room, "Which region?");
  await clock.advance(SECOND);
  const [{ raw, headers }] = posts;
  const [question] = await inboxOf(alice);
  expect(new Webhook(secret, options).verify(raw, headers).data).toEqual(question);
  expect(() => new Webhook(secret, options).verify(`${raw} `, headers)).toThrow();

  await alice.say(room, "Build it", bot);
  await clock.advance(2 * MINUTE);
  await bot.connect();
  for (let step = 0; step < 3; step++) await clock.advance(HOUR);
  expect(posts.map(({ text }) => text)).toEqual([
    `${question.room_title}: Bot has a question. Which region?`,
    expect.stringMatching(/: Bot is offline, and a message from alice is waiting\.$/),
  ]);
});

test("what an agent wrote stays one line of plain text in a chat tool", async () => {
  const { clock, bot, room, posts } = await withReceiver();
  await ask(bot, room, "<!channel> @everyone\nsee <https://example.com|this> & [that](https://example.com)");
  await clock.advance(SECOND);
  expect(posts[0].text).toContain(
    "&lt;!channel&gt; @\u200beveryone see &lt;https://example.com|this&gt; &amp; [that]\u200b(",
  );
});

test("a refused post is tried again after a growing wait, under one id, also across a restart", async () => {
  const { workspace, clock, bot, room, receiver, posts } = await withReceiver();
  await ask(bot, room, "Which region?");
  const postsAfter = async (ms, status) => {
    receiver.status = status;
    await clock.advance(ms);
    return posts.length;
  };
  expect(await postsAfter(SECOND, 500)).toBe(1);
  expect(await postsAfter(4 * SECOND, 500)).toBe(1);
  expect(await postsAfter(SECOND, 302)).toBe(2);
  await workspace.restart();
  expect(await postsAfter(9 * SECOND, 200)).toBe(2);
  expect(await postsAfter(SECOND, 200)).toBe(3);
  expect(await postsAfter(HOUR, 200)).toBe(3);
  expect(new Set(posts.map(({ raw, headers, url }) => url + headers["webhook-id"] + raw)).size).toBe(1);
  expect(JSON.stringify(workspace.logs)).not.toContain("private-token");
});

test("a post is given up after 35 attempts, with a line in the log", async () => {
  const { workspace, clock, bot, room, receiver, posts } = await withReceiver();
  receiver.status = 503;
  await ask(bot, room, "Which region?");
  for (let hour = 0; hour < 37; hour++) await clock.advance(HOUR);
  expect(posts).toHaveLength(35);
  expect(workspace.logs).toContainEqual(
    expect.objectContaining({ message: "A webhook was given up", cause: "HTTP 503" }),
  );
});

test("a receiver that hangs holds up neither the room nor a shutdown, and no other node doubles the post", async () => {
  const { workspace, clock, alice, bot, room, receiver, posts } = await withReceiver();
  receiver.status = 0;
  await ask(bot, room, "Which region?");
  const timedOut = clock.advance(SECOND);
  await once(receiver, "post");
  await alice.say(room, "The room goes on");
  await clock.advance(2 * SECOND);
  expect(posts).toHaveLength(1);
  await Promise.all([clock.advance(8 * SECOND), timedOut]);
  expect(workspace.logs).toContainEqual(expect.objectContaining({ cause: "timeout" }));

  const cutShort = clock.advance(5 * SECOND);
  await once(receiver, "post");
  receiver.status = 200;
  await Promise.all([workspace.restart(), cutShort]);
  await clock.advance(MINUTE);
  await clock.advance(HOUR);
  expect(posts).toHaveLength(3);
});
