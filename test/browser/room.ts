import { expect } from "vitest";
import { openConsole } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** The parts of an open room, as a person finds them. */
export function roomOf(page) {
  const timeline = page.getByRole("region", { name: "Timeline" });
  const composer = page.getByRole("textbox", { name: "Message" });
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  return {
    page,
    timeline,
    composer,
    button,
    strip: page.getByRole("region", { name: "Who is waiting" }),
    panel: page.locator(".room-panel"),
    dialog: page.getByRole("dialog"),
    message: (text) => timeline.getByRole("article").filter({ hasText: text }),
    async send(text) {
      await composer.fill(text);
      await composer.press("Control+Enter");
    },
    async choose(menu, item, within = page) {
      await button(menu, within).click();
      await page.getByRole("menuitem", { name: item, exact: true }).click();
    },
  };
}

/** The usual scene. `open` shows its room to alice, at `below` its path. */
export async function roomScene(settings = {}) {
  const scene = await roomWithAgent(settings);
  const { workspace, alice, room } = scene;
  async function open(below = "", options = {}, person = alice) {
    const page = await openConsole(workspace, person, `/rooms/${room}${below}`, options);
    await page.locator(".room").waitFor();
    return roomOf(page);
  }
  const texts = () => alice.must("GET", `/me/chats/${room}/messages?message_type=text&sort_order=asc`);
  return { ...scene, open, texts };
}
