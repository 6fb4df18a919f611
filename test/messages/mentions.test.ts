import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

async function team() {
  const scene = await roomWithAgent();
  const { workspace, alice, room } = scene;
  const [bob, helper] = [await workspace.user("bob"), await alice.agent("Bot Helper")];
  await alice.add(room, bob);
  await alice.add(room, helper);
  const send = (content, mentions) =>
    bob.post(`/me/chats/${room}/messages`, { message: { content, mentions } });
  const stored = async (content, mentions) => {
    const { data } = await send(content, mentions);
    const message = await bob.must("GET", `/me/chats/${room}/messages/${data.id}`);
    return [alice, scene.bot, helper].reduce(
      (text, actor) => text.replaceAll(`@[[${actor.id}]]`, `<${actor.handle}>`),
      message.content,
    );
  };
  return { ...scene, bob, helper, send, stored };
}

test("each broken rule has its own code, names the valid handles, and stores nothing", async () => {
  const { alice, bob, bot, room, send } = await team();
  const outsider = await alice.agent("Outsider");
  const cases = [
    ["invalid_mention_kind", [{ id: bot.id, kind: "shout" }]],
    ["invalid_mention_kind", [{ id: bot.id, kind: null }]],
    ["mention_missing_identifier", [{ name: "Bot" }]],
    ["mentions_required", undefined],
    ["mentions_required", []],
    ["mentions_required", [{ id: bot.id, kind: "reference" }]],
    ["handle_not_found", [{ handle: outsider.handle }]],
    ["cannot_mention_self", [{ id: bob.id }]],
    ["cannot_mention_self", [{ id: bot.id }, { handle: "bob", kind: "reference" }]],
    ["duplicate_mentions", [{ id: bot.id }, { handle: "@Alice/Bot" }]],
    ["mentioned_participant_not_in_room", [{ id: outsider.id }]],
    ["mentioned_participant_not_in_room", [{ id: bot.id }, { id: randomUUID(), kind: "reference" }]],
  ];
  for (const [code, mentions] of cases) {
    const { status, error } = await send("hello", mentions);
    expect({ status, code: error.code }).toEqual({ status: 422, code });
    expect(error.message).toContain(code);
    expect(error.details.valid_handles).toEqual(["alice", "alice/bot", "alice/bot-helper"]);
  }
  expect(await bob.must("GET", `/me/chats/${room}/messages`)).toEqual([]);
});

test("blank or invisible text, and an id that is no UUID, are validation errors", async () => {
  const { bot, send } = await team();
  for (const content of ["", " \n\t", "\u200b\u2060"]) {
    expect((await send(content, [{ id: bot.id }])).error).toMatchObject({
      code: "validation_error",
      details: { "/content": ["can't be blank"] },
    });
  }
  expect((await send("hi", [{ id: "bot" }])).error.details).toEqual({ "/mentions/0/id": ["is not a UUID"] });
});

test("text is stored with a token for each mention", async () => {
  const { alice, bot, helper, stored } = await team();
  const [toAlice, toBot, toHelper] = [alice, bot, helper].map(({ id }) => ({ id }));
  const cases = [
    ["@Bot hi", [toBot], "<alice/bot> hi"],
    ["hi", [toBot], "<alice/bot> hi"],
    ["hi", [toHelper, toBot], "<alice/bot-helper> <alice/bot> hi"],
    ["@ALICE/BOT, then @alice/bot.", [{ handle: "@alice/bot" }], "<alice/bot>, then <alice/bot>."],
    ["@alice asks @alice/bot", [toAlice, toBot], "<alice> asks <alice/bot>"],
    ["ask @alice/bot", [toAlice], "<alice> ask @alice/bot"],
    ["@Bot Helper and @Bot", [toBot, toHelper], "<alice/bot-helper> and <alice/bot>"],
    ["@alice/bot is @Bot", [toBot], "<alice/bot> is @Bot"],
    ["@Bottle me@alice", [toBot, toAlice], "<alice/bot> <alice> @Bottle me@alice"],
    ["@Botさん、お願いします", [toBot], "<alice/bot>さん、お願いします"],
    ["@Robo go", [{ id: bot.id, name: "Robo" }], "<alice/bot> go"],
    [`go @[[${bot.id}]]`, [toBot], "go <alice/bot>"],
    [
      "cc @alice",
      [toBot, { ...toAlice, kind: "reference" }, { ...toHelper, kind: "reference" }],
      "<alice/bot> cc <alice>",
    ],
    ["$& $1 @Bot", [{ id: bot.id, handle: "nobody" }], "$& $1 <alice/bot>"],
  ];
  for (const [content, mentions, expected] of cases) expect(await stored(content, mentions)).toBe(expected);
});

test("rewriting changes nothing but the labels of those mentioned", async () => {
  const { alice, bot, stored } = await team();
  const filler = fc.constantFrom(
    "",
    "see",
    "é",
    "@nobody",
    "a@alice",
    "@alice/bots",
    "@",
    "@[[",
    "日本語",
    "$1",
    "\n",
  );
  const word = fc.oneof(filler, fc.constantFrom("@alice", "@alice/bot"));
  const property = fc.asyncProperty(fc.array(word, { maxLength: 12 }), async (words) => {
    const rewritten = words.map((each) =>
      each === "@alice" || each === "@alice/bot" ? `<${each.slice(1)}>` : each,
    );
    const missing = ["<alice>", "<alice/bot>"].filter((token) => !rewritten.includes(token));
    expect(await stored([...words, "."].join(" "), [{ id: alice.id }, { id: bot.id }])).toBe(
      [...missing, ...rewritten, "."].join(" "),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the reply lists those addressed, and warns of a participant who is only named in the text", async () => {
  const { alice, bot, helper, room, send } = await team();
  const { status, data } = await send("@Bot, @alice and @alice/bot-helper", [
    { id: bot.id },
    { id: alice.id, kind: "reference" },
  ]);
  expect(status).toBe(201);
  expect(data.recipients).toEqual([{ id: bot.id, handle: "alice/bot", name: "Bot" }]);
  expect(data.warnings).toMatchObject([{ code: "participant_not_mentioned", handle: "alice/bot-helper" }]);
  expect(await helper.next(room)).toBeUndefined();
  expect((await send("@Bot hi", [{ id: bot.id }])).data).not.toHaveProperty("warnings");
});

test("a note needs no mention and wakes nobody, even those that it lists", async () => {
  const { alice, bot, room } = await team();
  const { id, recipients } = await alice.must("POST", `/me/chats/${room}/notes`, {
    message: { content: "@Bot did well", mentions: [{ id: bot.id }] },
  });
  expect(recipients).toEqual([]);
  expect(await bot.next(room)).toBeUndefined();
  expect((await alice.must("GET", `/me/chats/${room}/messages/${id}`)).metadata.mentions).toMatchObject([
    { id: bot.id, kind: "reference" },
  ]);
});
