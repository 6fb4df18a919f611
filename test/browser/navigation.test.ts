import { expect, test } from "vitest";
import { MINUTE } from "../../src/core/clock.js";
import { openConsole, PHONE } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";
import { entry, fileOf } from "../transfer/files.js";
import { titledRoom } from "./busy-workspace.js";
import { fill, gone, press, shown } from "./gestures.js";

const roomLink = (page, name) => page.getByRole("region", { name: "Rooms" }).getByRole("link", { name });
const heading = (page, name) => page.getByRole("heading", { name, level: 1 }).waitFor();

test("the room list follows unread text, titles, archiving and removal as they happen", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  const bob = await workspace.user("bob");
  const page = await openConsole(workspace, alice);
  const room = await titledRoom(bob, "Launch", alice);
  await bob.say(room, "A note");
  await bob.say(room, "For you", alice);
  await workspace.clock.advance(MINUTE);
  await roomLink(page, "Launch 2 unread, mentioning you").waitFor();
  await bob.must("PATCH", `/me/chats/${room}`, { chat: { title: "Relaunch" } });
  await roomLink(page, /^Relaunch 2/).click();
  await roomLink(page, /^Relaunch$/).waitFor();

  await page.getByRole("link", { name: "Agents" }).click();
  await bob.must("POST", `/me/chats/${room}/archive`);
  await shown(page, "Archived (1)");
  await bob.must("DELETE", `/me/chats/${room}`);
  await gone(page, "Archived (1)");
  await bot.connect();
  await shown(page, "1 of 1 online");
  expect(await roomLink(page).allTextContents()).toEqual(["New chat"]);
});

test("an agent that is made and connects while another screen is open is in the list afterwards", async () => {
  const { workspace, alice, room } = await roomWithAgent();
  const page = await openConsole(workspace, alice, "/agents");
  await shown(page, "0 of 1 online");
  await roomLink(page, "New chat").click();
  await shown(page, "Nobody is waiting");
  const newcomer = await alice.agent("Newcomer");
  await newcomer.connect();
  await alice.add(room, newcomer);
  await shown(page, "Nobody is waiting · 1 of 2 online");
  await page.getByRole("link", { name: "Agents" }).click();
  await page.getByRole("link", { name: /Newcomer.*Online/ }).waitFor();
});

test("a room is made with the ticked members, also those that a filter hides", async () => {
  const { workspace, alice } = await roomWithAgent();
  for (const name of ["Coder", "Tester", "Writer", "Planner", "Révisor"]) await alice.agent(name);
  const page = await openConsole(workspace, alice);
  await press(page, "New room");
  await page.getByRole("checkbox", { name: "Coder" }).check();
  await fill(page, { Title: "Launch", "Find an agent or person": "revi" });
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox").check();
  await press(page, "Create room");
  await heading(page, "Launch");
  const members = await alice.must("GET", `/me/chats/${page.url().split("/").at(-1)}/participants`);
  expect(members.map(({ name }) => name).sort()).toEqual(["Coder", "Révisor", "alice"]);
});

test("a file that is no export is refused in place, and an export opens as a room", async () => {
  const { workspace, alice } = await roomWithAgent();
  const page = await openConsole(workspace, alice);
  async function upload(text) {
    await page
      .getByLabel("Exported file")
      .setInputFiles({ name: "room.json", mimeType: "application/json", buffer: Buffer.from(text) });
    await press(page, "Import");
  }
  await press(page, "Import a room");
  await upload("# A transcript in Markdown");
  expect(await page.getByRole("alert").textContent()).toContain("JSON");
  await upload(`\uFEFF${JSON.stringify(fileOf([entry(1)], "Moved here"))}`);
  await heading(page, "Moved here");
  await shown(page, "Row 1");
});

test("the keyboard alone jumps to a room, searches, and opens a result", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  const room = await titledRoom(alice, "Launch", bot);
  const said = await alice.say(room, `${"Filler. ".repeat(100)}Meet at the Café <b>tomorrow</b>`);
  await workspace.clock.advance(MINUTE);
  const page = await openConsole(workspace, alice, "/inbox");
  await roomLink(page, "Launch").waitFor();
  async function jump(typed) {
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: typed, selected: true }).waitFor();
    await page.keyboard.press("Enter");
  }
  await jump("laun");
  await heading(page, "Launch");
  await jump("cafe");
  expect(await page.locator("mark").textContent()).toBe("Café");
  await shown(page, "<b>tomorrow</b>");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(`/rooms/${room}/messages/${said}`);
  await page.goBack();
  expect(await page.getByRole("searchbox").inputValue()).toBe("cafe");
});

test("on a phone the navigation is a drawer, which gives the focus back", async () => {
  const { workspace, alice } = await roomWithAgent();
  const page = await openConsole(workspace, alice, "/inbox", PHONE);
  const drawer = page.getByRole("navigation", { name: "Workspace" });
  await press(page, "Open navigation");
  await page.keyboard.press("Escape");
  await drawer.waitFor({ state: "hidden" });
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Open navigation");
  await press(page, "Open navigation");
  await roomLink(page, "New chat").click();
  await heading(page, "New chat");
  await drawer.waitFor({ state: "hidden" });
});
