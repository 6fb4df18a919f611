import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { openPage, signInPath } from "../support/browser.js";
import { ROOT } from "../support/processes.js";
import { roomWithAgent } from "../support/workspace.js";
import { shown } from "./gestures.js";

test("opening a room with an empty cache loads under 250 KB of script, even as gzip", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  await bot.say(room, "Some **Markdown**", alice);
  const page = await openPage(workspace);
  const scripts = [];
  page.on(
    "request",
    (request) => request.resourceType() === "script" && scripts.push(new URL(request.url()).pathname),
  );
  await page.goto(`/rooms/${room}${(await signInPath(workspace, alice)).slice(1)}`);
  await shown(page, /^Markdown$/);
  const sizes = scripts.map((path) => statSync(`${ROOT}dist/console${path}.gz`).size);
  expect(sizes.length).toBeGreaterThan(1);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});
