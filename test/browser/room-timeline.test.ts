import { expect, test } from "vitest";
import { PHONE } from "../support/browser.js";
import { openDirectly, seedRows, times } from "../support/seed.js";
import { eventually } from "./gestures.js";
import { roomScene } from "./room.js";

const call = (id, name) => JSON.stringify({ name, args: { path: `${name}.txt` }, tool_call_id: id });
const result = (id, output, is_error = false) => JSON.stringify({ output, is_error, tool_call_id: id });

function isInWindow(line) {
  const { top, bottom } = line.getBoundingClientRect();
  return top > 0 && bottom < innerHeight;
}

test("work folds into one line, results pair with their calls, and filters narrow the rest", async () => {
  const { alice, bot, room, open } = await roomScene();
  await alice.say(room, "Look around", bot);
  const { page, timeline, message, button } = await open();
  await bot.emit(room, "thought", "Where to begin");
  await bot.emit(room, "tool_call", call("a", "Read"));
  await bot.emit(room, "tool_call", call("b", "Grep"));
  await bot.emit(room, "tool_result", result("b", "No match", true));
  await bot.emit(room, "tool_result", result("a", "The contents"));
  await bot.say(room, "Found it:\n```js\nconst answer = 42;\n```", alice);
  await message("Found it").locator(".hljs-keyword").waitFor();

  await timeline.getByRole("button", { name: /Bot 2 tool calls, 1 thought.*1 failed/ }).click();
  await timeline.getByRole("button", { name: /^Read/ }).click();
  expect(await timeline.locator(".step-detail").innerText()).toMatch(/Read\.txt.*The contents/s);

  await button("Filter").click();
  await page.getByRole("menuitemcheckbox", { name: "Messages" }).click();
  await eventually(() => timeline.locator(".run, article").count()).toBe(2);
  await page.getByRole("menuitemcheckbox", { name: "Bot" }).click();
  await eventually(() => timeline.getByRole("article").allInnerTexts()).toEqual([
    expect.stringContaining("Found it"),
  ]);
});

test("an image is a link to itself, unless it stands in a link", async () => {
  const { alice, bot, room, open } = await roomScene();
  const images =
    "![chart](https://a.invalid/chart) [![badge](https://a.invalid/badge)](https://a.invalid/ci)";
  await bot.say(room, images, alice);
  const links = (await open()).message("chart").locator(".markdown a");
  await eventually(() =>
    links.evaluateAll((all) => all.map(({ text, pathname }) => text + pathname)),
  ).toEqual(["chart/chart", "badge/ci"]);
});

test("edits and deletions show at once, and an edit keeps its mentions", async () => {
  const { alice, bot, room, open, texts } = await roomScene();
  await bot.say(room, "Wrong room", alice);
  await alice.say(room, "Frist", bot);
  const { composer, dialog, button, message, choose } = await open();
  await message("Frist").waitFor();
  await composer.press("ArrowUp");
  expect(await dialog.getByLabel("Text").inputValue()).toBe("@alice/bot Frist");
  await dialog.getByLabel("Text").fill("@alice/bot First");
  await button("Save").click();
  await message("@Bot First").getByText("(edited)").waitFor();
  await choose("Message actions", "Delete", message("Wrong room"));
  await button("Delete", dialog).click();
  await message("Wrong room").waitFor({ state: "detached" });
  expect(await texts()).toMatchObject([{ content: `@[[${bot.id}]] First` }]);
});

test("a room marks where the unread begin, and is read once its end is in view", async () => {
  const { alice, bot, room, open } = await roomScene();
  await bot.say(room, "Seen before", alice);
  await alice.must("PUT", `/me/chats/${room}/read`, {});
  await bot.say(room, "Not yet seen", alice);
  const { timeline } = await open();
  await eventually(() => timeline.innerText()).toMatch(/Seen before\s+New\s.*Not yet seen/s);
  await eventually(() => alice.must("GET", "/me/unread")).toMatchObject([{ unread_count: 0 }]);
});

test("another tab of the room keeps the reader's place", async () => {
  const { workspace, alice, bot, room, open } = await roomScene();
  const rows = times(300, (index) => ({ sender: alice, content: `Row ${index}.` }));
  await seedRows(await openDirectly(workspace), room, rows);
  const { page, timeline, message, button } = await open();
  const tab = (name) => page.getByRole("link", { name, exact: true }).click();
  await message("Row 299.").waitFor();
  await timeline.evaluate((view) => view.scrollBy(0, -1000));
  await button("Jump to latest").waitFor();
  const place = async () => (await message("Row 260.").boundingBox())?.y;
  const before = await place();

  await tab("Run");
  await page.locator(".picture").waitFor();
  await bot.say(room, "While you were away", alice);
  await tab("Chat");
  await eventually(async () => Math.abs((await place()) - before)).toBeLessThan(2);
});

test("messages that a panel covers stay unread", async () => {
  const { alice, bot, room, open } = await roomScene();
  await bot.say(room, "Not yet seen", alice);
  const { page, button } = await open("/pins", PHONE);
  const unread = () => alice.must("GET", "/me/unread");
  await page.clock.install();
  await page.reload();
  await page.getByText("Not yet seen").first().waitFor({ state: "attached" });
  await page.getByText("1 unread").waitFor({ state: "attached" });
  await page.clock.runFor(5000);
  expect(await unread()).toMatchObject([{ unread_count: 1 }]);
  await button("Close the panel").click();
  await eventually(unread).toMatchObject([{ unread_count: 0 }]);
});

test("a reconnect leaves a message's menu open, and goes on following the latest", async () => {
  const { workspace, alice, bot, room, open } = await roomScene();
  await alice.say(room, "Before");
  const { page, message, button } = await open();
  await button("Message actions", message("Before")).click();
  await page.context().setOffline(true);
  await workspace.restart();
  await bot.say(room, "Meanwhile", alice);
  await page.context().setOffline(false);
  await message("Meanwhile").waitFor();
  expect(await page.getByRole("menu").count()).toBe(1);
  await page.keyboard.press("Escape");

  await page.context().setOffline(true);
  await workspace.restart();
  for (const index of times(150, Number)) await bot.say(room, `Missed ${index}.`, alice);
  await page.context().setOffline(false);
  await eventually(() => message("Missed 149.").evaluate(isInWindow)).toBe(true);
});

test("after a server restart the room shows what a fresh load does", { timeout: 180_000 }, async () => {
  const { workspace, alice, bot, room, open } = await roomScene();
  const [kept, dropped] = [await alice.say(room, "Before", bot), await alice.say(room, "Soon gone")];
  const { page, message, composer, send } = await open("/people");
  await message("Soon gone").waitFor();
  await composer.fill("Half written");

  // The page stays cut off until all of this has happened, so no event can tell it.
  await page.context().setOffline(true);
  await workspace.restart();
  await bot.mark(room, kept, "processing", "failed");
  await alice.must("DELETE", `/me/chats/${room}/messages/${dropped}`);
  await alice.must("PUT", `/me/chats/${room}/pins/${kept}`);
  await alice.must("PATCH", `/me/chats/${room}`, { chat: { title: "Renamed meanwhile" } });
  await alice.add(room, await alice.agent("Newcomer"));
  await bot.say(room, "Meanwhile", alice);
  await page.context().setOffline(false);

  const fresh = await open("/people");
  await fresh.composer.fill("Half written");
  await fresh.message("Meanwhile").waitFor();
  // Waits tick, and what counts as new depends on when the reader came in.
  const shown = async (each) =>
    (await each.locator(".room").innerText())
      .replace(/\b\d+s\b|\nNew( message from .*)?\n/g, " ")
      .replace(/\s+/g, " ");
  await eventually(async () => {
    const [old, loaded] = [await shown(page), await shown(fresh.page)];
    return old === loaded || { old, loaded };
  }).toBe(true);
  await send("After");
  await message("After").waitFor();
});

/** Scrolls in steps, and returns those after which a line was not where the step should have left it. */
async function jumps(viewport, { steps, by }) {
  const frame = () => new Promise(requestAnimationFrame);
  const found = [];
  for (let step = 0; step < steps; step++) {
    const { top, height } = viewport.getBoundingClientRect();
    const edge = by < 0 ? top : top + height - 100;
    const line = [...viewport.querySelectorAll(".timeline-line")].find(
      (each) => each.getBoundingClientRect().bottom > edge,
    );
    const [before, scrolledFrom] = [line.getBoundingClientRect().top, viewport.scrollTop];
    viewport.scrollTop += by;
    const moved = viewport.scrollTop - scrolledFrom;
    // A reader's scroll moves the position and fires the event together. A script's event comes a frame late.
    viewport.dispatchEvent(new Event("scroll"));
    for (let frames = 0; frames < 3; frames++) await frame();
    const off = line.getBoundingClientRect().top - (before - moved);
    if (Math.abs(off) > 2) found.push({ step, off, scrolledFrom, scrolledTo: viewport.scrollTop });
  }
  return found;
}

test("a room of 100,000 rows opens on one page of them, and scrolls without jumps", {
  timeout: 180_000,
}, async () => {
  const { workspace, alice, bot, room, open } = await roomScene();
  const rows = times(100_000, (index) =>
    index % 5 === 4
      ? { sender: index % 3 ? bot : alice, content: `Row ${index}. ${"Some words.\n".repeat(index % 7)}` }
      : { sender: bot, type: index % 2 ? "thought" : "tool_call", content: call(`c${index}`, "Read") },
  );
  const ids = await seedRows(await openDirectly(workspace), room, rows);
  const { page, timeline, message, button } = await open();
  const isInView = (text) => message(text).evaluate(isInWindow);
  await eventually(() => isInView("Row 99999.")).toBe(true);
  const pagesRead = () =>
    page.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/messages?")).length,
    );
  expect(await pagesRead()).toBeLessThanOrEqual(3);

  expect(await timeline.evaluate(jumps, { steps: 50, by: -300 })).toEqual([]);
  expect(await pagesRead()).toBeGreaterThan(3);
  expect(await timeline.locator(".timeline-line").count()).toBeLessThan(60);
  const [drift] = await Promise.all([
    timeline.evaluate(jumps, { steps: 15, by: 0 }),
    bot.say(room, "Live, far below", alice),
  ]);
  expect(drift).toEqual([]);

  await page.goto(`/rooms/${room}/messages/${ids[50_004]}`);
  await eventually(() => isInView("Row 50004.")).toBe(true);
  expect(await timeline.evaluate(jumps, { steps: 25, by: 300 })).toEqual([]);
  await button("Jump to latest").click();
  await eventually(() => isInView("Live, far below")).toBe(true);
  for (const index of times(30, Number)) await bot.say(room, `Burst ${index}.\n\nMore.`, alice);
  await eventually(() => isInView("Burst 29.")).toBe(true);
});
