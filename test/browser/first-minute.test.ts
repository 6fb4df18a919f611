import { expect, test } from "vitest";
import { openConsole, openPage } from "../support/browser.js";
import { BIN, serve, startNode } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";
import { roomWithAgent } from "../support/workspace.js";
import { fill, pick, press, shown } from "./gestures.js";

const snippetOn = (page) => page.locator(".snippets pre").textContent();

test("from the printed link to a reply from a real agent, by following the page", async () => {
  const server = await serve(await temporaryStorage());
  const [link] = await server.printed(/http\S+#token=\S+(?=\n)/);
  const page = await openPage(server);
  await page.goto(link);
  await fill(page, { Name: "Parrot", "What it does": "Too short" });
  await press(page, "Create agent");
  await shown(page, "Description should be at least 10 characters.");
  await fill(page, { "What it does": "Repeats what it is told." });
  await press(page, "Create agent");
  await shown(page, "Waiting for Parrot to connect");

  const script = (await snippetOn(page)).replace("bandstand run", 'exec "$0" "$1" run');
  startNode(["-c", `set -a\n${script}`, process.execPath, BIN], { program: "sh" });
  await shown(page, "Parrot is connected.");

  await press(page, "Start a room");
  const composer = page.getByLabel("Message", { exact: true });
  expect(await composer.inputValue()).toMatch(/^@\w+\/parrot $/);
  await page.keyboard.type("Good morning");
  expect(await composer.inputValue()).toMatch(/parrot Good morning$/);
  await composer.press("Enter");
  await page.getByRole("main").getByRole("article").filter({ hasText: "Good morning" }).nth(1).waitFor();
  await page
    .getByRole("navigation")
    .getByRole("link", { name: /Good morning/ })
    .waitFor();
});

test("replacing a key ends the old one, and the SDK's snippet connects with the new one", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const page = await openConsole(workspace, alice, `/agents/${bot.id}`);
  expect(await snippetOn(page)).toContain("YOUR_AGENT_KEY");
  await press(page, "Replace key");
  await press(page, "Replace key");
  await shown(page, "Waiting for Bot to connect");
  expect((await bot.get("/agent/me")).status).toBe(401);

  const dialog = page.getByRole("dialog");
  const key = await dialog.locator(".secret code").textContent();
  await pick(dialog, "Bandstand SDK");
  startNode(["--input-type=module"], { input: await snippetOn(dialog) });
  await shown(page, "Bot is connected.");
  const socket = await alice.listen(`chat_room:${room}`);
  await alice.say(room, "Hello", bot);
  expect((await socket.next("message_created", ({ sender_id }) => sender_id === bot.id)).content).toContain(
    "You said",
  );

  await press(page, "Done");
  await dialog.waitFor({ state: "detached" });
  expect(await page.content()).not.toContain(key);
});
