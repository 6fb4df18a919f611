import { build } from "vite";
import { expect, test } from "vitest";
import { openPage } from "../support/browser.js";
import { ROOT } from "../support/processes.js";
import { watchedRoom } from "./scene.js";

test("the client bundles with no server code, and its agent runs in a browser", async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, lib: { entry: `${ROOT}dist/client/index.js`, formats: ["iife"], name: "sdk" } },
  });
  const foreign = output[0].moduleIds.filter(
    (id) => id.startsWith("/") && !id.startsWith(`${ROOT}dist/client/`),
  );
  expect(foreign.filter((id) => !id.endsWith("/ws/browser.js"))).toEqual([
    `${ROOT}dist/contract/mention-scan.js`,
  ]);

  const { workspace, alice, bot, room, seen } = await watchedRoom();
  const page = await openPage(workspace);
  await page.goto("/api/v1/health");
  await page.evaluate(`${output[0].code}
    sdk.startAgent({ apiKey: "${bot.apiKey}", handler: (turn) => turn.text + " from " + location.origin }).then(() => {})`);
  await alice.say(room, "hello", bot);
  expect((await seen.said(bot)).text).toBe(`@alice hello from ${workspace.url}`);
});
