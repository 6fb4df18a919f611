import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { expectAccessible, PHONE } from "../support/browser.js";
import { eventually, focusedIn } from "./gestures.js";
import { roomScene } from "./room.js";

test("the board follows an agent's work, and keeps the history of each task and of the goal", async () => {
  const { bot, room, open } = await roomScene();
  const { page, button, dialog, panel, choose } = await open("/tasks");
  const column = (name) => page.getByRole("region", { name, exact: true });
  await button("Set a goal").click();
  await dialog.getByLabel("Goal").fill("Ship it");
  await button("Save").click();
  await button("New task").click();
  await dialog.getByLabel("Subject").fill("Write the limiter");
  await button("Add the task").click();
  await column("To do").getByText("Write the limiter").click();

  await bot.must("POST", `/agent/chats/${room}/tasks/1`, { status: "in_progress", active_form: "Reading" });
  await column("In progress").getByText("Reading").waitFor();
  await panel.getByLabel("Comment").fill("Mind the **clock**");
  await button("Add the comment").click();
  await eventually(() => panel.locator(".history > li").allInnerTexts()).toEqual(
    [
      /alice added the task/,
      /Bot moved to In progress/,
      /Bot changed their progress note/,
      /alice commented.*Mind the clock/s,
    ].map((text) => expect.stringMatching(text)),
  );
  await choose("Task actions", "Archive");
  await page.getByRole("radio", { name: "Put away" }).check();
  await column("Archived").getByText("Write the limiter").waitFor();

  await bot.must("PUT", `/agent/chats/${room}/board`, { goal_title: "Ship it safely" });
  await column("Goal").getByText("Ship it safely").waitFor();
  await button("History of the goal").click();
  await dialog.getByText("Bot changed the goal").waitFor();
});

test("the run shows turns, handoffs and stalls, and takes neither a long turn nor a backlog for one", async () => {
  const { clock, alice, bot, room, open } = await roomScene();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const [first, backlog] = [await alice.say(room, "Start", bot), await alice.say(room, "Then this", bot)];
  await bot.mark(room, first, "processing");
  for (let step = 0; step < 3; step++) {
    await clock.advance(10 * MINUTE);
    await bot.emit(room, "thought", "Still at it");
  }
  const warmUp = await alice.say(room, "Warm up", other);
  await other.mark(room, warmUp, "processing");
  await clock.advance(MINUTE);
  const handoff = await bot.say(room, "Over to you", other);
  await clock.advance(MINUTE);
  await other.mark(room, warmUp, "processed");
  await bot.mark(room, first, "processed");
  await bot.mark(room, backlog, "processing", "processed");
  await clock.advance(600 * MINUTE);
  await other.mark(room, handoff, "processing");
  await clock.advance(40 * MINUTE);
  await other.mark(room, handoff, "failed");
  await alice.must("POST", `/me/chats/${room}/messages/${handoff}/deliveries/${other.id}/skip`);

  const { page, message } = await open("/run");
  const stalls = page.getByRole("region", { name: "Stalls" }).getByRole("link");
  await eventually(() => stalls.allInnerTexts()).toEqual([
    expect.stringMatching(/Other was silent in a turn for (40m|39m 59s)/),
    expect.stringMatching(/Other left a message waiting for (10h|9h 59m)/),
  ]);
  expect(await page.getByRole("row", { name: /^Bot/ }).getByRole("cell").allInnerTexts()).toEqual([
    "2",
    "0",
    "32m",
    "0s",
    "Not reported",
  ]);
  expect(await page.locator(".handoff").count()).toBe(4);
  const widthOf = async (kind) => (await page.locator(`.bar[data-kind=${kind}]`).first().boundingBox()).width;
  expect(await widthOf("turn")).toBeGreaterThan(await widthOf("stall"));
  await page.getByRole("button", { name: "Zoom in" }).click();
  const hidden = (view) => ({
    isWider: view.scrollLeft > 0,
    showsEnd: view.scrollWidth - view.clientWidth - view.scrollLeft < 5,
  });
  await eventually(() => page.getByRole("region", { name: "The run over time" }).evaluate(hidden)).toEqual({
    isWider: true,
    showsEnd: true,
  });
  await stalls.last().click();
  await message("Over to you").and(page.locator(".targeted")).waitFor();
});

test("the keyboard walks the run's marks in time, reads each, and opens its message", async () => {
  const { clock, alice, bot, room, open } = await roomScene();
  const id = await alice.say(room, "Start", bot);
  await clock.advance(MINUTE / 2);
  await bot.mark(room, id, "processing");
  await clock.advance(MINUTE);
  await bot.mark(room, id, "processed");
  await clock.advance(MINUTE / 2);
  await bot.say(room, "Finished", alice);

  const { page, button, message } = await open("/run");
  const caption = page.locator(".picture-caption");
  await button("Zoom in").focus();
  async function press(key) {
    await page.keyboard.press(key);
    const name = await focusedIn(page).getAttribute("aria-label");
    expect(await caption.innerText()).toBe(name);
    return name;
  }
  expect(await press("Tab")).toMatch(/Bot: @alice Finished$/);
  expect(await press("ArrowLeft")).toMatch(/^Bot worked for (1m|59s).*alice: @Bot Start$/);
  expect(await press("ArrowLeft")).toMatch(/^Bot left a message waiting for (30|29)s/);
  expect(await press("End")).toMatch(/Finished$/);
  expect(await press("Home")).toMatch(/^\d.*alice: @Bot Start$/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+Tab");
  await button("Zoom in").and(focusedIn(page)).waitFor();
  expect(await press("Tab")).toMatch(/^Bot left a message waiting/);
  await page.keyboard.press("Enter");
  await message("Start").and(page.locator(".targeted")).waitFor();
});

test.each([
  ["light, on a desktop", {}],
  ["dark, on a phone", { ...PHONE, colorScheme: "dark" }],
])(
  "no view of a room has a serious finding of axe, or spills over: %s",
  { timeout: 180_000 },
  async (_, options) => {
    const { alice, bot, room, open } = await roomScene();
    const id = await alice.say(
      room,
      "A [link](https://example.com)\n\n- [x] done\n\n|a|b|\n|-|-|\n|1|2|\n```js\nlet a = 'b'; // c\n```",
      bot,
    );
    await alice.must("PUT", `/me/chats/${room}/pins/${id}`);
    await bot.mark(room, id, "processing", "failed");
    await bot.emit(room, "tool_result", JSON.stringify({ name: "Bash", output: "No", is_error: true }));
    await bot.emit(room, "attention", "Which one?", { kind: "question", blocking: true, choices: ["This"] });
    await bot.must("POST", `/agent/chats/${room}/tasks`, { subject: "A task" });
    const { page, composer, choose } = await open("", options);
    const link = (name) => page.getByRole("link", { name }).first().click();
    const views = {
      ".completions": () => composer.fill("@"),
      ".receipt-details": () => page.getByRole("button", { name: "Bot failed" }).click(),
      ".diagnosis": () => link("See why"),
      ".agent-view .callout": () => link("See the room as it does"),
      ".participant": () => link(/^Participants/),
      ".quoted-row": () => link(/^Pinned/),
      ".task-card": () => link("Tasks"),
      ".history": () => link(/A task/),
      ".totals": () => link("Run"),
      ".room-settings": () => choose("Room actions", "Settings"),
    };
    for (const [shown, go] of Object.entries(views)) {
      await go();
      await page.locator(shown).first().waitFor();
      await expectAccessible(page);
      expect(await page.locator(".room").evaluate((view) => view.scrollWidth - view.clientWidth), shown).toBe(
        0,
      );
    }
  },
);
