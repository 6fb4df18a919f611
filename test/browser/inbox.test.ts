import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { openConsole, PHONE } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";
import { failOnce } from "./busy-workspace.js";
import { eventually, fill, gone, press, shown } from "./gestures.js";

const titled = (page, title) =>
  page.waitForFunction((wanted) => document.title === wanted, title, { polling: 50 });

async function openInbox() {
  const scene = await roomWithAgent();
  const page = await openConsole(scene.workspace, scene.alice, "/inbox");
  await shown(page, "Nothing needs you");
  return { ...scene, page };
}

test("a question arrives live, counts in the tab's title, and its answer wakes the agent", async () => {
  const { page, bot, room, clock } = await openInbox();
  const long = `Which region? ${"Some background. ".repeat(60)}The very end.`;
  const asked = await bot.emit(room, "attention", long, { kind: "question" });
  await clock.advance(MINUTE);
  await titled(page, "(1) Inbox · Bandstand");
  await shown(page, "The very end.");

  await fill(page, { "Answer Bot": "Frankfurt" });
  await page.keyboard.press("Enter");
  await titled(page, "Inbox · Bandstand");
  expect(await bot.next(room)).toMatchObject({
    content: expect.stringContaining("Frankfurt"),
    metadata: { resolves: asked },
  });
});

test("a read that is older than a question does not take it away, with the answer being typed", async () => {
  const { page, workspace, bot, room, clock } = await openInbox();
  await workspace.stop();
  await shown(page, "Reconnecting");
  const [frames, held] = [[], []];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload)));
  await page.route("**/me/inbox?*", async (route) => {
    const response = await route.fetch().catch(() => undefined);
    if (response) held.push(() => route.fulfill({ response }));
    else await route.abort();
  });
  await workspace.restart();
  await eventually(() => held.length === 1 && frames.some((frame) => frame.includes("user_inbox"))).toBe(
    true,
  );

  await bot.emit(room, "attention", "Which region?", { kind: "question" });
  await clock.advance(MINUTE);
  await fill(page, { "Answer Bot": "Frank" });
  await held[0]();
  // Two topics were joined, and each asked for a read.
  await eventually(() => held.length).toBe(2);
  await held[1]();
  expect(await page.getByLabel("Answer Bot").inputValue()).toBe("Frank");
});

test("an offered choice answers in one click, and what an agent wrote stays text", async () => {
  const { page, bot, room, clock } = await openInbox();
  const markup = '<img src="https://outside.invalid/x" onerror="alert(1)">';
  await bot.emit(room, "attention", markup, { kind: "review", choices: [markup, { not: "text" }, "Allow"] });
  await clock.advance(MINUTE);
  await page.getByRole("button", { name: markup }).waitFor();
  expect(await page.locator("main img").count()).toBe(0);
  await press(page, "Allow");
  await shown(page, "Nothing needs you");
  expect((await bot.next(room)).content).toMatch(/Allow$/);
});

test("a failed message shows its error and can be retried, and a stall can be dismissed", async () => {
  const { page, alice, bot, room, clock } = await openInbox();
  const failed = await failOnce(alice, bot, room, "Deploy", "The disk is full");
  await clock.advance(6 * MINUTE);
  await shown(page, "The disk is full");
  await press(page, "Retry");
  await gone(page, "The disk is full");
  expect((await alice.must("GET", `/me/chats/${room}/messages`))[0].metadata.retry_of).toBe(failed);

  await clock.advance(3 * MINUTE);
  await shown(page, "Bot is offline");
  await press(page, "Dismiss");
  await shown(page, "Nothing needs you");
  expect(await alice.must("GET", "/me/inbox")).toEqual([]);
});

test("a loop is released and a spent budget raised, also in a room of agents only", async () => {
  const { page, alice, bot, clock } = await openInbox();
  const other = await alice.agent("Other");
  const room = await bot.room(other);
  for (let round = 0; round < 12; round++) {
    await bot.say(room, "Thanks!", other);
    await other.say(room, "Thanks!", bot);
  }
  await clock.advance(MINUTE);
  await shown(page, "(agents only)");
  await press(page, "Release");
  await gone(page, "keep repeating themselves");

  await alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { message_budget: 20 } });
  await clock.advance(MINUTE);
  await press(page, "Raise budget");
  await press(page, "Save budget");
  await gone(page, "is spent");
  expect((await alice.must("GET", `/me/chats/${room}/settings`)).message_budget).toBe(40);
});

test("in a room of agents only, an owner picks a choice and retries a failure", async () => {
  const { page, alice, bot, clock } = await openInbox();
  const other = await alice.agent("Other");
  const room = await other.room(bot);
  const failed = await other.say(room, "Deploy", bot);
  await bot.mark(room, failed, "processing", "failed");
  await other.emit(room, "attention", "May I push?", { kind: "question", choices: ["Allow", "Deny"] });
  await clock.advance(6 * MINUTE);
  await press(page, "Allow");
  await gone(page, "May I push?");
  await press(page, "Retry");
  await gone(page, "It broke");
  expect((await other.next(room)).content).toMatch(/Allow$/);
  expect((await bot.next(room)).metadata.retry_of).toBe(failed);
});

test("a new item notifies a person who asked for that, while the tab is in the background or cut off", async () => {
  const { page, workspace, bot, room, clock } = await openInbox();
  // Headless Chromium shows no notification, and every page has the focus.
  await page.evaluate(() => {
    window.notified = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(_, { body }) {
        window.notified.push(body);
      }
    };
    document.hasFocus = () => false;
  });
  await press(page, "Notify me");
  await gone(page, "Notify me");
  await bot.emit(room, "attention", "Which region?", { kind: "question" });
  await clock.advance(MINUTE);
  const notified = () => page.evaluate(() => window.notified.slice(1));
  await eventually(notified).toEqual(["Bot has a question."]);

  await page.context().setOffline(true);
  await workspace.restart();
  await bot.emit(room, "attention", "Is this right?", { kind: "review" });
  await clock.advance(MINUTE);
  await page.context().setOffline(false);
  await eventually(notified).toEqual(["Bot has a question.", expect.stringContaining("review")]);
});

test("on a touch screen, Enter in an answer starts a new line", async () => {
  const { workspace, alice, bot, room, clock } = await roomWithAgent();
  await bot.emit(room, "attention", "Which regions?", { kind: "question" });
  await clock.advance(MINUTE);
  const page = await openConsole(workspace, alice, "/inbox", PHONE);
  await page.getByLabel("Answer Bot").pressSequentially("Frankfurt\nDublin");
  await press(page, "Answer");
  await shown(page, "Nothing needs you");
  expect((await bot.next(room)).content).toMatch(/Frankfurt\nDublin$/);
});
