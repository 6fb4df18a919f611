import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { eventually } from "./gestures.js";
import { roomScene } from "./room.js";

test("an agent's panel follows the reason for its silence, as events and time change it", async () => {
  const { clock, alice, bot, room, open } = await roomScene();
  const { panel, button, dialog } = await open(`/people/${bot.id}`);
  await panel.getByText("Bot is offline, with nothing waiting.").waitFor();
  const id = await alice.say(room, "Run the migration", bot);
  await panel.getByText("Start its process.").waitFor();
  await panel.getByText("Run the migration").waitFor();

  const socket = await bot.listen(`agent_control:${bot.id}`);
  await clock.advance(MINUTE / 4);
  await panel.getByText("connected but not listening to this room").waitFor();
  await bot.mark(room, id, "processing");
  await bot.emit(room, "task", "Usage", { band_usage: { input_tokens: 1200, output_tokens: 34 } });
  await bot.must("POST", `/agent/chats/${room}/activity`, {
    working: true,
    activity: { kind: "tool_call", name: "psql" },
  });
  await panel.getByText("psql").waitFor();
  await panel.getByText("1.2K in, 34 out").waitFor();
  await clock.advance(16 * MINUTE);
  await panel.getByText("has gone silent before finishing it").waitFor();

  await button("Stop", panel).click();
  expect((await socket.next("agent.control")).mode).toBe("stop");
  await button("Resume all agents").click();
  expect((await socket.next("agent.control")).mode).toBe("play");
  await button("Interrupt all agents").click();
  await button("Interrupt", dialog).click();
  expect(await socket.next("agent.control")).toMatchObject({ mode: "interrupt", room_id: room });
  await button("Clear the queue", panel).click();
  await button("Clear the queue", dialog).click();
  await panel.getByText("Bot is idle, with nothing waiting.").waitFor();
});

test("a loop and a spent budget each show a banner, from which a person ends the hold", async () => {
  const { alice, bot, room, open } = await roomScene();
  const other = await alice.agent("Other");
  await alice.add(room, other);
  const { page, button, dialog, timeline } = await open();
  for (let round = 0; round < 10; round++) {
    await bot.say(room, "Thanks!", other);
    await other.say(room, "Thanks!", bot);
  }
  const held = timeline.getByRole("button", { name: /held/ });
  await held.last().waitFor();
  await button("Release").click();
  await eventually(() => held.count()).toBe(0);

  await alice.must("PATCH", `/me/chats/${room}/settings`, {
    settings: { message_budget: 5, quiet_after_seconds: 1 },
  });
  await page.getByText("20 of 5 messages").first().waitFor();
  await button("Change the budget").click();
  await dialog.getByLabel("Agent messages").fill("");
  await dialog.getByLabel("Silent", { exact: true }).fill("0.5");
  await button("Save").click();
  await page.locator(".room-banner").waitFor({ state: "detached" });
  expect(await alice.must("GET", `/me/chats/${room}/settings`)).toMatchObject({
    message_budget: null,
    silent_after_seconds: 30,
    quiet_after_seconds: 1,
  });
});

test("the room as an agent sees it holds its mentions and the pins, and nothing else", async () => {
  const { alice, bot, room, open } = await roomScene();
  await alice.say(room, "The specification");
  await alice.say(room, "Between people");
  await alice.say(room, "For the agent", bot);
  const { page, message, choose, panel } = await open("/pins");
  await panel.getByText("Nothing is pinned").waitFor();
  await choose("Message actions", "Pin for all agents to read", message("The specification"));
  await panel.getByText("The specification").waitFor();

  await page.getByRole("link", { name: /Participants/ }).click();
  await panel.getByRole("link", { name: /Bot/ }).click();
  await page.getByRole("link", { name: "See the room as it does" }).click();
  const seen = page.getByRole("region", { name: "What Bot can read" }).locator(".markdown");
  await eventually(() => seen.allInnerTexts()).toEqual(["The specification", "@Bot For the agent"]);
  await alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { open_transcript: true } });
  await eventually(() => seen.count()).toBe(3);
});

test("an owner adds, promotes and blocks, and the other person's page follows at once", async () => {
  const { workspace, open } = await roomScene();
  const bob = await workspace.user("bob");
  const owner = await open("/people");
  await owner.button("Add").click();
  await owner.button("Add bob").click();
  await owner.dialog.getByText("Nobody left to add").waitFor();
  await owner.page.keyboard.press("Escape");

  const member = await open("", {}, bob);
  await member.strip.getByText("Nobody is waiting").waitFor();
  expect(await member.button("Stop all agents").count()).toBe(0);
  await owner.choose("Actions for bob", "Make owner");
  await member.button("Stop all agents").waitFor();
  await owner.choose("Actions for bob", "Block");
  await owner.button("Block", owner.dialog).click();
  await member.page.getByText("This room is not open to you").waitFor();
  // The row moves to another list, which would take an open menu with it.
  await owner.panel.getByText(/^Blocked · 1/).waitFor();
  await owner.choose("Actions for bob", "Unblock");
  await member.composer.waitFor();

  await owner.choose("Actions for Bot", "Remove");
  await owner.button("Remove", owner.dialog).click();
  await member.strip.getByText("No agent is in this room.").waitFor();
});

test("a room is renamed, exported, archived, reopened and deleted from its menu", async () => {
  const { alice, room, open } = await roomScene();
  await alice.say(room, "Worth keeping");
  const { page, choose, button, dialog, composer } = await open();
  await choose("Room actions", "Rename");
  await dialog.getByLabel("Title").fill("Launch");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { level: 1, name: "Launch" }).waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    choose("Room actions", "Export as Markdown"),
  ]);
  expect(String(Buffer.concat(await (await download.createReadStream()).toArray()))).toContain(
    "Worth keeping",
  );

  await choose("Room actions", "Archive");
  await page.getByText("This room is archived.").waitFor();
  await choose("Room actions", "Reopen");
  await composer.waitFor();
  await choose("Room actions", "Delete");
  await button("Delete the room").click();
  await page.waitForURL((url) => !url.pathname.includes(room));
  expect((await alice.get(`/me/chats/${room}`)).status).toBe(404);
});
