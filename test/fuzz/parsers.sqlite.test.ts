import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../console/src/text/markdown-parser.js";
import { readTeamFile } from "../../src/cli/team/team-file.js";
import { MENTION_TOKEN } from "../../src/contract/mention-scan.js";
import { ApiError } from "../../src/core/errors.js";
import { rewriteMentions, tokenFor } from "../../src/core/messages/mention-text.js";
import { cursorMetadata, readCursor } from "../../src/core/pagination.js";
import { readGist } from "../../src/core/supervision/gist.js";
import { storableText } from "../../src/core/text.js";
import { ExportFileReader } from "../../src/core/transfer/file-reader.js";
import { parseJson } from "../../src/http/input.js";
import { temporaryFolder } from "../support/storage.js";
import { casesFor, patience, SEED } from "./runs.js";
import { anyValue, awkwardText, damaged, encode, mangled } from "./values.js";

// Search words are in test/search/words.sqlite.test.ts, and frames in frames.sqlite.test.ts.

const PARSERS = 7;
const check = (inputs, holds) =>
  fc.assert(
    fc.asyncProperty(inputs, async (input) => void (await holds(input))),
    { seed: SEED, numRuns: casesFor("parsers", PARSERS) },
  );

const joined = (...pieces) =>
  fc
    .array(fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...pieces) }, awkwardText), { maxLength: 20 })
    .map((parts) => parts.join(""));

const REFUSED = Symbol("refused");
async function orRefused(read, expected = ApiError) {
  try {
    return await read();
  } catch (error) {
    if (error.constructor !== expected) throw error;
    return REFUSED;
  }
}

function storable(value) {
  if (typeof value === "string") return storableText(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(storable);
  return Object.fromEntries(Object.entries(value).map((pair) => pair.map(storable)));
}

const plainly = (bytes) =>
  orRefused(() => storable(JSON.parse(new TextDecoder().decode(bytes))), SyntaxError);
const json = fc.oneof(
  fc.jsonValue({ stringUnit: "binary" }),
  fc.dictionary(awkwardText, joined("\\", "\\u", "d800", '"', "[")),
);

test("a body reads as JSON.parse would read it, but for what no store can hold", patience, () => {
  const texts = json.map((value) => JSON.stringify(value));
  return check(
    fc.oneof(
      texts.map((text) => Buffer.from(text)),
      damaged(texts),
    ),
    async (bytes) => {
      fc.pre(bytes.length > 0);
      expect(await orRefused(() => parseJson(bytes))).toEqual(await plainly(bytes));
    },
  );
});

test("an import gives the rows that JSON.parse would, however it is cut, or is refused", patience, () => {
  const texts = fc.array(json, { maxLength: 3 }).map((messages) => JSON.stringify({ messages }));
  const files = fc.oneof(
    texts.map((text) => [Buffer.from(text), true]),
    damaged(texts).map((bytes) => [bytes, false]),
  );
  return check(fc.tuple(files, fc.nat()), async ([[bytes, isWhole], choice]) => {
    const cut = choice % (bytes.length + 1);
    const rows = await orRefused(async () => {
      const all = [];
      for await (const batch of new ExportFileReader().batches([bytes.subarray(0, cut), bytes.subarray(cut)]))
        all.push(...batch);
      return all;
    });
    if (isWhole || rows !== REFUSED) expect(rows).toEqual((await plainly(bytes)).messages);
  });
});

test("a cursor is refused, or holds what a query can take", patience, () => {
  const sort = { keys: { at: "number", id: "string" }, order: "asc" };
  const positions = mangled(fc.tuple(fc.integer(), awkwardText)).filter(Array.isArray);
  const cursors = positions.map((last) => cursorMetadata(sort, 1, last).next_cursor);
  const forged = fc.oneof(
    cursors,
    damaged(cursors).map(String),
    anyValue.map((value) => Buffer.from(encode(value)).toString("base64url")),
  );
  return check(forged, async (cursor) => {
    const position = await orRefused(() => readCursor(cursor, sort));
    if (position !== REFUSED)
      expect(position).toEqual([expect.toSatisfy(Number.isSafeInteger), expect.stringMatching(/^[^\0]*$/)]);
  });
});

test(
  "whatever the names, rewriting gives each mention a token, and replaces only its labels",
  patience,
  () => {
    const person = fc.record({
      id: fc.uuid(),
      handle: fc.constantFrom("a", "a/b", "a/b-c", "b"),
      name: awkwardText,
    });
    const people = fc.uniqueArray(person, { minLength: 1, selector: ({ handle }) => handle });
    const labelsOf = ({ handle, name }) => [handle, name, ...handle.split("/").slice(1)];
    const scenes = people
      .filter((members) => new Set(members.map(({ id }) => id)).size === members.length)
      .chain((members) =>
        fc.tuple(
          fc.constant(members),
          fc.subarray(members),
          joined(" ", " ", ...members.flatMap(labelsOf).map((label) => ` @${label}`)),
        ),
      );
    return check(scenes, ([members, mentioned, text]) => {
      const roster = new Map(members.map((member) => [member.id, member]));
      const { content } = rewriteMentions(
        text,
        roster,
        mentioned.map((member) => ({ member, kind: "mention" })),
      );
      for (const { id } of mentioned) expect(content).toContain(tokenFor(id));

      const literal = (part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      const anyLabel = (id) =>
        `@(?:${labelsOf(mentioned.find((each) => each.id === id))
          .map(literal)
          .join("|")})`;
      const unprefixed = content.replace(/^(@\[\[[\w-]{36}\]\] )*/, "");
      const pattern = unprefixed
        .split(MENTION_TOKEN)
        .map((part, index) => (index % 2 ? anyLabel(part) : literal(part)));
      const opening = `(?:(?:${mentioned.map(({ id }) => anyLabel(id)).join("|")}) )*`;
      expect(text).toMatch(new RegExp(`^${opening}${pattern.join("")}$`, "i"));
    });
  },
);

test("the loop guard reads any text, and reads it the same with a mention in front", patience, () =>
  check(joined("thanks", " ", "👍", "谢谢", "12:34:56", "wait 5 s", "(3)", "?"), (text) => {
    expect(readGist(tokenFor("11111111-1111-4111-8111-111111111111") + text)).toEqual(readGist(text));
  }),
);

test("the console's Markdown holds no HTML, and links only to the web and mail", patience, () => {
  const pieces = [
    "[a](",
    ")",
    "![",
    "]",
    "<",
    ">",
    "javascript:",
    "data:",
    "//a.b",
    "http://a.b",
    "&#x6a;",
    "<b>",
    "\n",
    "[a]: ",
    "[a]",
    "```",
    "|",
  ];
  const tokensOf = (nodes = []) => nodes.flatMap(({ token, children }) => [token, ...tokensOf(children)]);
  return check(joined(...pieces), (text) => {
    for (const token of tokensOf(parseMarkdown(text))) {
      expect(token.type).not.toMatch(/^html/);
      expect(token.attrGet("href") || token.attrGet("src") || "mailto:").toMatch(/^(https?:\/\/|mailto:)/i);
    }
  });
});

test("a team file is read, or refused by its name", patience, () => {
  const file = join(temporaryFolder(), "team.yaml");
  const team = "agents:\n  - &a { name: Planner, description: Plans the work }\nrooms:\n  - title: Launch\n";
  const texts = fc.oneof(
    damaged(fc.constant(team)),
    joined("\n", "  ", "- ", "*a", "*b", "&b ", "<<: ", "? ", "!!set ", "agents: ", "rooms: ").map(
      (more) => team + more,
    ),
  );
  return check(texts, async (text) => {
    writeFileSync(file, text);
    const refusal = await readTeamFile(file).then(
      () => undefined,
      (error) => error.message,
    );
    if (refusal) expect(refusal).toContain(file);
  });
});
