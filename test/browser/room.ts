import { openConsole } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";
import { choose } from "./gestures.js";

/** The parts of an open room, as a person finds them. */
function roomOf(page) {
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
    choose: (...path) => choose(page, ...path),
  };
}

/** The usual scene. `open` shows its room to alice, at `below` its path. */
export async function roomScene(settings = {}) {
  const scene = await roomWithAgent(settings);
  const { workspace, alice, room } = scene;
  async function open(below = "", options = {}, person = alice) {
    const page = await openConsole(workspace, person, `/rooms/${room}${below}`, options);
    // A panel takes the focus when it arrives, which would cut short a gesture that had begun.
    await page.locator(/^\/(people|pins|tasks\/)/.test(below) ? ".room-panel" : ".room").waitFor();
    return roomOf(page);
  }
  const texts = () => alice.must("GET", `/me/chats/${room}/messages?message_type=text&sort_order=asc`);
  return { ...scene, open, texts };
}
