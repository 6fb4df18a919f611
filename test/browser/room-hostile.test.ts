import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { PHONE } from "../support/browser.js";
import { shown } from "./gestures.js";
import { roomScene } from "./room.js";

const MARKUP = `<img src="/leak" onerror="window.ran=1"><script>window.ran=1</script>`;
const HOSTILE = [
  MARKUP,
  "[a](javascript:window.ran=1) [b](JaVaScRiPt&#58;window.ran=1) <javascript:window.ran=1> [c](data:text/html,x) [d](/leak)",
  "[e][ref]\n\n[ref]: vbscript:x",
  "![pixel](/leak) ![own origin](ORIGIN/leak)",
  `\`\`\`html" onload="window.ran=1\n${MARKUP}\n\`\`\`\n\`\`\`html\n${MARKUP}\n\`\`\``,
].join("\n\n");

test("whatever an agent writes stays text, in every place that shows it", async () => {
  const { workspace, alice, bot, room, open } = await roomScene();
  const text = HOSTILE.replace("ORIGIN", workspace.url);
  const chat = `/agent/chats/${room}`;
  const id = await alice.say(room, "Go", bot);
  await bot.mark(room, id, "processing");
  await bot.must("POST", `${chat}/messages/${id}/failed`, { error: MARKUP });
  await bot.must("PUT", `${chat}/board`, { goal_title: MARKUP, goal_summary: text });
  await bot.must("POST", `${chat}/tasks`, { subject: MARKUP, detail: text });
  await bot.must("POST", `${chat}/tasks/1`, { status: "in_progress", active_form: MARKUP, comment: text });
  const odd = {
    mentions: 7,
    pinned: {},
    retry_of: "//elsewhere",
    band_usage: { input_tokens: {} },
    tool_call_id: {},
  };
  await bot.emit(room, "tool_call", JSON.stringify({ name: { toString: 1 }, args: [MARKUP] }), odd);
  await bot.emit(room, "tool_result", JSON.stringify({ name: MARKUP, output: MARKUP }));
  await bot.emit(room, "thought", text, odd);
  await bot.emit(room, "error", MARKUP, odd);
  await bot.emit(room, "attention", MARKUP, { ...odd, kind: "question", choices: [MARKUP, {}, null] });
  await bot.say(room, text, alice);

  const { page, timeline } = await open("", { viewport: { width: 1280, height: 2400 } });
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  async function expectInert() {
    await shown(page, MARKUP);
    const found = await page.locator(".room").evaluate((view) => ({
      ran: "ran" in window,
      elements: view.querySelectorAll("script, iframe, [onerror], [onload], img:not(.avatar > img)").length,
      links: [
        ...new Set([...view.querySelectorAll(".markdown a")].map((link) => `${link.href} ${link.rel}`)),
      ].filter((link) => !/^http:\S+\/leak noopener noreferrer/.test(link)),
    }));
    expect(found).toEqual({ ran: false, elements: 0, links: [] });
  }
  await page.reload();
  await timeline.locator(".run-summary").click();
  for (const step of await timeline.locator(".step > button").all()) await step.click();
  await timeline.locator(".hljs-tag").first().waitFor();
  expect(await timeline.locator(".step-detail").count()).toBe(3);
  await expectInert();
  for (const below of ["/tasks/1", `/people/${bot.id}`, `/as/${bot.id}`]) {
    await page.goto(`/rooms/${room}${below}`);
    await expectInert();
  }
  expect(asked.filter((url) => url.includes("leak"))).toEqual([]);
});

test("imported history cannot pass for an agent here, and offers nothing to answer or retry", async () => {
  const { alice, bot, room, open } = await roomScene();
  await bot.mark(room, await alice.say(room, "Go", bot), "processing", "failed");
  await bot.emit(room, "attention", "May I?", { kind: "question", choices: ["Yes"] });
  const { page, message, timeline } = await open();
  const headers = { "x-api-key": alice.apiKey, "content-type": "application/json" };
  const data = await (await page.request.get(`/api/v1/me/chats/${room}/export`, { headers })).body();
  const imported = await (await page.request.post("/api/v1/me/chats/import", { headers, data })).json();
  await alice.add(imported.data.id, bot);

  await page.goto(`/rooms/${imported.data.id}`);
  await message("May I?").getByText("Bot (imported)").waitFor();
  expect(await timeline.getByRole("button", { name: /Yes|answer|Retry|failed|queued/i }).count()).toBe(0);

  await page.goto(`/search?q=may&room=${imported.data.id}`);
  expect(await page.getByRole("link", { name: /May I/ }).innerText()).toContain("Bot (imported)");
});

const longest = (unit) => unit.repeat(limits.text_characters).slice(0, limits.text_characters - 100);
const WORST_CASES = {
  brackets: longest("["),
  links: longest("[a]("),
  images: longest("![["),
  emphasis: `${"*a **a ".repeat(7000)}b${" a** a*".repeat(7000)}`,
  spans: longest("*a* "),
  quotes: longest(">"),
  lists: longest("- "),
  backticks: Array.from({ length: 430 }, (_, index) => `e${"`".repeat(index)}`).join(""),
  fences: longest("```js\n```\n"),
  table: `${"|a".repeat(500)}|\n${"|-".repeat(500)}|\n${"|x\n".repeat(30_000)}`,
  addresses: longest("http://a."),
  grammar: `\`\`\`c\n${"a ".repeat(9000)}\n\`\`\``,
  directions: longest("a\u05d0"),
  word: longest("W"),
  accents: longest("Z\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308"),
};

test("the worst Markdown of the longest size opens in full, stays within a phone, and leaves the page usable", {
  timeout: 180_000,
}, async () => {
  const { alice, bot, room, open } = await roomScene();
  const { message, send, button, timeline } = await open("", PHONE);
  for (const [name, text] of Object.entries(WORST_CASES)) {
    const id = await bot.say(room, `Case ${name}.\n\n${text}`);
    const line = message(`Case ${name}.`);
    await button("Show all", line).dispatchEvent("click");
    await button("Show less", line).waitFor();
    expect(await line.evaluate((each) => each.querySelectorAll("*").length), name).toBeLessThan(21_000);
    expect(await timeline.evaluate((view) => view.scrollWidth - view.clientWidth), name).toBe(0);
    await alice.must("DELETE", `/me/chats/${room}/messages/${id}`);
    await line.waitFor({ state: "detached" });
  }
  await send("Still here");
  await message("Still here").waitFor();
});
