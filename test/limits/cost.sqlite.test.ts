import { expect, test } from "vitest";
import { parseMarkdown } from "../../console/src/text/markdown-parser.js";
import { limits } from "../../src/contract/limits.js";
import { rewriteMentions } from "../../src/core/messages/mention-text.js";
import { foldName } from "../../src/core/names.js";
import { excerpt } from "../../src/core/search/excerpt.js";
import { wordsOf } from "../../src/core/search/words.js";
import { markdownFormat } from "../../src/core/transfer/markdown-format.js";
import { parseJson } from "../../src/http/input.js";
import { mcpScene } from "../mcp/client.js";

// Loop detection has the same test in test/supervision/loop-detector.sqlite.test.ts.

const SIZE = limits.text_characters;
const member = { id: "11111111-1111-4111-8111-111111111111", handle: "a/a", name: "a".repeat(100) };
const roster = new Map([[member.id, member]]);
const rewriting = (name) => (text) =>
  rewriteMentions(text, roster, [{ member, kind: "mention", alias: { name } }]);
const row = { message_type: "text", inserted_at: "", metadata: {}, attachments: [] };

/** Accents that normalizing must sort, in the worst order. */
const accents = (size) => `a${"\u0301".repeat(size / 2)}${"\u0316".repeat(size / 2)}`;
const textOf = (unit, size) => (typeof unit === "function" ? unit(size) : "".padEnd(size, unit));

const worstCases = {
  "mention rewriting": [rewriting("b"), ["@", "@a ", "@[[", `@${"a".repeat(99)}`, `@[[${member.id}]]`]],
  "search words": [wordsOf, ["a", "a ", "é", "東", "\ufdfa", "\u200d", accents]],
  "a search excerpt": [(text) => excerpt(text, `${"a".repeat(20)}b`, 200), ["a"]],
  "a name's lookup": [foldName, [accents]],
  "the Markdown export": [
    (content) => markdownFormat.row({ ...row, content }, { sourceIds: new Map() }),
    ["`", "<a` ", "\n", "@[["],
  ],
  "the console's Markdown": [
    parseMarkdown,
    ["[", "[a](", "![", "*a **a ", "> ", "- ", "`a``", "|a\n|-\n", "http://a", "a@", "@[[", "&#", "[a]:b\n"],
  ],
  "a request's JSON": [
    (text) => parseJson(Buffer.from(JSON.stringify(text))),
    ["\\", '"', '\\"', "\0", "\ud800"],
  ],
};

/** In microseconds of CPU, the least of a few rounds, which a loaded machine does not stretch. */
function costOf(work, text, repeats = 1) {
  const rounds = [1, 2, 3].map(() => {
    const start = process.cpuUsage();
    for (let done = 0; done < repeats; done++) work(text);
    const { user, system } = process.cpuUsage(start);
    return user + system;
  });
  return Math.min(...rounds);
}

/** Below this, the grain of the clock and one collection of garbage decide. */
const NOISE = 20_000;

test.each(Object.keys(worstCases))("%s costs no more for one long text than for ten short ones", (name) => {
  const [work, units] = worstCases[name];
  for (const unit of units) {
    const tenShort = costOf(work, textOf(unit, SIZE / 10), 10);
    // Quadratic work would cost ten times as much.
    expect.soft(costOf(work, textOf(unit, SIZE)), String(unit)).toBeLessThan(4 * tenShort + NOISE);
  }
});

test("a mention's name that is made of @ signs does not multiply the cost of rewriting", () => {
  const [text, name] = ["@".repeat(SIZE), `${"@".repeat(200)}x`];
  expect(costOf(rewriting(name), text)).toBeLessThan(4 * costOf(rewriting("b"), text) + NOISE);
});

// Normalized whole, such a name would hold the server for many minutes.
test("MCP refuses a room's or a file's name of a million accents", async () => {
  const { agent, room } = await mcpScene();
  const upload = { action: "upload", room, name: "a.txt", text: "Hello" };
  expect(await agent.refusal("files", { ...upload, room: accents(1_000_000) })).toContain(
    "in no room called",
  );
  expect(await agent.refusal("files", { ...upload, name: accents(1_000_000) })).toContain(
    "longer than the limit",
  );
});
