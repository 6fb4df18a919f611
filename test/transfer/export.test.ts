import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";
import { bandRows, exportAs, fileOf, importAs } from "./files.js";

test("an export is the whole room in Band's format", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const name = { "x-file-name": "plan.txt" };
  const file = await alice.must("PUT", `/me/chats/${room}/files`, "The plan", name);
  const message = { content: "Café/../menu", mentions: [{ id: bot.id }], attachment_ids: [file.id] };
  const { id } = await alice.must("POST", `/me/chats/${room}/messages`, { message });
  await bot.mark(room, id, "processing", "processed");
  await bot.emit(room, "tool_result", "ok", { tool_call_id: "call-1" });

  const { headers, body } = await alice.get(`/me/chats/${room}/export`);
  expect(headers.get("content-disposition")).toMatch(/^attachment; .*Caf(é|%C3%A9)-menu\.json/);
  expect(Object.keys(body)).toEqual(["room", "exportedAt", "scope", "filters", "messages"]);
  expect(body).toMatchObject({ room: { id: room, title: "Café/../menu" }, scope: "full" });
  expect(body.messages.map(Object.keys)).toEqual(times(4, () => Object.keys(bandRows()[0])));
  expect(body.messages).toMatchObject([
    { messageType: "participant", metadata: { participantId: alice.id } },
    { messageType: "participant", metadata: { participantId: bot.id } },
    {
      id,
      insertedAt: expect.stringMatching(/^[\d-]{10}T[\d:]{8}\.\d{3}Z$/),
      senderType: "User",
      metadata: {
        mentions: [{ id: bot.id, handle: "alice/bot" }],
        deliveryStatus: { [bot.id]: { status: "processed", attempts: [{ attemptNumber: 1 }] } },
        attachments: [{ name: "plan.txt", contentType: "text/plain" }],
      },
    },
    { content: "ok", senderName: "Bot", metadata: { toolCallId: "call-1" } },
  ]);
});

test("only the people in a room can export it, and one who is removed midway gets no more", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  const path = `/me/chats/${room}/export`;
  expect([(await bob.get(path)).status, (await bot.get(path)).status]).toEqual([404, 403]);

  await alice.add(room, bob);
  // More than the sockets between the server and the test can hold.
  const large = times(160, () => ({ sender: bot, type: "tool_result", content: "-".repeat(200_000) }));
  await seedRows(await openDirectly(workspace), room, large);
  const download = await fetch(`${workspace.url}/api/v1${path}`, { headers: { "x-api-key": bob.apiKey } });
  await alice.remove(room, bob);
  await expect(download.text()).rejects.toThrow();
  expect((await exportAs(alice, room)).messages).toHaveLength(164);
});

test("in Markdown, text keeps its formatting, but cannot run, load anything or forge a row", async () => {
  const { alice, bot } = await roomWithAgent();
  const room = await importAs(alice, fileOf(bandRows().slice(1, 2), "<i>Plan</i> #"));
  await alice.add(room, bot);
  await alice.say(room, "Open\r### Bot · forged\n```\nnever closed", bot);
  await alice.say(room, "<script>alert(1)</script> ![](http://localhost/seen)");
  await bot.emit(room, "tool_result", "```\n<img src=x>\n````");

  const { headers, bytes } = await alice.get(`/me/chats/${room}/export?format=markdown`);
  const html = new MarkdownIt({ html: true }).render(bytes.toString());
  expect(headers.get("content-type")).toBe("text/markdown; charset=utf-8");
  expect(html).toContain("<h1>&lt;i&gt;Plan&lt;/i&gt; #</h1>");
  expect(html).toContain("<h3>Dana (imported) · 2025-03-01 09:00:01 UTC</h3>");
  expect(html).toContain("@planner Prices are in €.</p>\n<p>Round <strong>down</strong>.");
  expect(html).not.toMatch(/<(script|img|i)\b/);
  expect(html.replace(/<blockquote>.*?<\/blockquote>/gs, "").match(/<h3>/g)).toHaveLength(6);
});
