import sharp from "sharp";
import { expect, test } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { runAgent } from "../sdk/scene.js";
import { startNode } from "../support/processes.js";
import { eventually, focusedIn } from "./gestures.js";
import { roomScene } from "./room.js";

test("a person talks to a real agent process by keyboard, and sees why it is silent until it starts", async () => {
  const { workspace, bot, open } = await roomScene({ clock: systemClock });
  const { page, composer, message, strip } = await open();
  await composer.pressSequentially("@b");
  await page.getByRole("option", { name: /Bot/ }).waitFor();
  await composer.press("Enter");
  await composer.pressSequentially("ping");
  expect(await composer.inputValue()).toBe("@alice/bot ping");
  await page.getByText("Wakes Bot (offline, so it will wait)").waitFor();
  await composer.press("Enter");
  await message("@Bot ping")
    .getByRole("button", { name: /Bot queued .*Offline/ })
    .waitFor();
  await strip.getByRole("link", { name: /You waiting for Bot Offline/ }).waitFor();

  startNode(["examples/echo-agent.js"], {
    env: { BANDSTAND_URL: workspace.url, BANDSTAND_API_KEY: bot.apiKey },
  });
  await message(/You said:.*ping/).waitFor();
  await page.getByRole("button", { name: "Bot done" }).waitFor();
  await strip.getByText("Nobody is waiting · 1 of 1 online").waitFor();
});

test("a failed delivery shows its error, and can be retried or skipped", async () => {
  const { alice, bot, room, open } = await roomScene();
  const [first, second] = [await alice.say(room, "Build it", bot), await alice.say(room, "Ship it", bot)];
  const { message, button, page } = await open();
  await bot.mark(room, first, "processing");
  await message("Build it")
    .getByRole("button", { name: /Bot working/ })
    .waitFor();
  await bot.mark(room, first, "failed");
  await bot.mark(room, second, "processing", "failed");
  await message("Build it").getByText("It broke").waitFor();

  await button("Skip", message("Ship it")).click();
  await button("Bot skipped", message("Ship it")).waitFor();
  await button("Retry", message("Build it")).click();
  await message("Sent again").waitFor();
  const copy = await bot.next(room);
  expect(copy.metadata.retry_of).toBe(first);
  await bot.mark(room, copy.id, "processing", "processed");
  await button("Bot done", message("Sent again")).waitFor();
  expect(await page.getByText("It broke").count()).toBe(0);
});

test("an agent's questions are answered with a choice or in words, and its turn goes on", async () => {
  const { bot, open } = await roomScene({ clock: systemClock });
  await runAgent(bot, async (turn) => {
    const where = await turn.ask("Where to?", { choices: ["Staging", "Production"] });
    const when = await turn.ask("And when?");
    return `Deploying to ${where.choice} ${when.text}`;
  });
  const { send, message, button, strip, page } = await open();
  await send("@Bot deploy");
  await strip.getByText("Needs an answer").waitFor();
  await button("Production", message("Where to?")).click();
  await message("Where to?").getByText("Answered").waitFor();
  await button("Answer", message("And when?")).click();
  await page.getByText("Answering: And when?").waitFor();
  await send("at noon");
  await message(/Deploying to Production .*at noon/).waitFor();
});

test("files are picked, pasted and dropped, and come back as they went", async () => {
  const { open, texts } = await roomScene();
  const { page, composer, message, button, dialog } = await open();
  const buffer = await sharp({ create: { width: 40, height: 30, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  await page
    .locator("input[type=file]")
    .last()
    .setInputFiles({ name: "größe.png", mimeType: "image/png", buffer });
  await composer.evaluate((box) => {
    function holding(name, bytes) {
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], name, { type: "application/json" }));
      return transfer;
    }
    box.dispatchEvent(
      new ClipboardEvent("paste", { bubbles: true, clipboardData: holding("pasted.json", "{ not json") }),
    );
    box.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer: holding("dropped.json", "[]") }));
    box.dispatchEvent(
      new DragEvent("drop", {
        bubbles: true,
        dataTransfer: holding("huge.bin", new Uint8Array(26 * 2 ** 20)),
      }),
    );
  });
  await page.getByText("huge.bin is larger than the limit of 25 MiB.").waitFor();
  await composer.fill("Three files");
  await button("Send note").click();

  const sent = message("Three files");
  await eventually(() => sent.getByAltText("größe.png").evaluate((image) => image.naturalWidth)).toBe(40);
  expect((await texts())[0].attachments.map(({ name }) => name).sort()).toEqual([
    "dropped.json",
    "größe.png",
    "pasted.json",
  ]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    sent.getByRole("link", { name: /pasted.json/ }).click(),
  ]);
  expect(String(Buffer.concat(await (await download.createReadStream()).toArray()))).toBe("{ not json");
  await button("größe.png", sent).click();
  await eventually(() => dialog.getByRole("img").evaluate((image) => image.naturalHeight)).toBe(30);
});

test("a draft outlives a reload, an input method's Enter sends nothing, and a typo wakes nobody", async () => {
  const { open, texts } = await roomScene();
  const { page, composer, message } = await open();
  await composer.fill("@bto `@bot` 日本");
  await composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.reload();
  expect(await composer.inputValue()).toBe("@bto `@bot` 日本");
  await page.getByText("Nobody here is @bto").waitFor();
  await page.getByText("A note: wakes nobody").waitFor();
  await composer.press("Enter");
  await message("日本").waitFor();
  expect(await texts()).toMatchObject([{ content: "@bto `@bot` 日本", metadata: { mentions: [] } }]);
});

test("a name that fits two agents wakes neither, and an email address is no mention", async () => {
  const { workspace, alice, room, open } = await roomScene();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  await bob.add(room, await bob.agent("Bot"));
  const { page, composer } = await open();
  const forecast = async (text) => {
    await composer.fill(text);
    return page.locator(".forecast").innerText();
  };
  expect(await forecast("@Bot go")).toMatch(/wakes nobody\s+@Bot fits several/);
  expect(await forecast("@bob/bot go, says @bob.")).toMatch(/^Wakes Bot \(.*\)\. Notifies bob$/);
  expect(await forecast("Write to ops@bob or ops@nobody today")).toBe("A note: wakes nobody");
});

test("Mention and Reply put the keyboard in the composer, after the handle, from any view", async () => {
  const { alice, bot, room, open } = await roomScene();
  await bot.say(room, "Ready", alice);
  const { page, composer, choose, button } = await open("/people", { viewport: { width: 900, height: 800 } });
  await choose("Actions for Bot", "Mention");
  await composer.and(focusedIn(page)).waitFor();
  await page.keyboard.type("go");
  expect(await composer.inputValue()).toBe("@alice/bot go");

  await composer.fill("Thanks");
  await button("Reply to Bot").click();
  await page.keyboard.type("!");
  expect(await composer.inputValue()).toBe("@alice/bot Thanks!");
});

test("a send whose answer is lost keeps its text over a reload, and posts once", async () => {
  const { open, texts } = await roomScene();
  const { page, send, button } = await open();
  await page.route("**/messages", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await send("@bot only once");
  await page.getByText("Not sent. The server cannot be reached right now.").waitFor();
  await page.unrouteAll();
  await page.reload();
  await button("Send again").click();
  await page.locator(".unsent").waitFor({ state: "detached" });
  expect(await texts()).toHaveLength(1);
});
