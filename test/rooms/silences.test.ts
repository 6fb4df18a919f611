import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

const MINUTE = 60_000;

test("a silence is a stretch of the room's threshold or more in which the agent posted nothing", async () => {
  const { workspace, clock, alice, bot, room } = await roomWithAgent();
  const start = clock.now();
  const at = (minutes) => new Date(start + minutes * MINUTE).toISOString();
  const path = `/me/chats/${room}/participants/${bot.id}/silences`;
  async function silences(query) {
    const data = await alice.must("GET", `${path}?${new URLSearchParams(query)}`);
    expect(data.complete).toBe(true);
    return data.silences.map(({ from, to }) =>
      [from, to].map((time) => Math.round((Date.parse(time) - start) / MINUTE)),
    );
  }
  for (const pause of [1, 14, 14, 40, 2]) {
    await clock.advance(pause * MINUTE);
    await bot.emit(room, "thought", "Still here");
  }
  await clock.advance(10 * MINUTE);
  await alice.say(room, "What others post is no sign of life");
  await clock.advance(10 * MINUTE);

  expect(await silences({ from: at(0) })).toEqual([
    [29, 69],
    [71, 91],
  ]);
  expect(await silences({ from: at(35), to: at(60) })).toEqual([[35, 60]]);
  expect(await silences({ from: at(60), to: at(80) })).toEqual([]);
  expect(await silences({ from: at(80), to: at(500) })).toEqual([]);
  await alice.must("PATCH", `/me/chats/${room}/settings`, { settings: { silent_after_seconds: 1800 } });
  expect(await silences({ from: at(0) })).toEqual([[29, 69]]);

  const [first] = (await alice.must("GET", `${path}?from=1969-12-31T23:59:59.5Z`)).silences;
  expect(first.from).toBe("1970-01-01T00:00:00.000000Z");
  expect((await alice.get(`${path}?from=yesterday`)).status).toBe(422);
  expect((await (await workspace.user("bob")).get(`${path}?from=${at(0)}`)).status).toBe(404);
});
