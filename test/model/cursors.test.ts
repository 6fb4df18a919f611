import fc from "fast-check";
import { expect, test } from "vitest";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

/** What others do while each page is read. */
const meanwhile = fc.array(fc.constantFrom("add", "add", "eraseCursorRow", "eraseOther"), { maxLength: 3 });
const walk = fc.record({
  order: fc.constantFrom("asc", "desc"),
  limit: fc.integer({ min: 1, max: 4 }),
  writes: fc.array(meanwhile, { minLength: 4, maxLength: 8 }),
});

function inRoom(root, path) {
  return async ({ alice, bot }) => {
    const room = await alice.room(bot);
    return {
      read: (order, query) =>
        (root === "me" ? alice : bot).get(`/${root}/chats/${room}/${path}?sort_order=${order}&${query}`),
      add: () => alice.say(room, "Another row", bot),
      erase: (id) => alice.delete(`/me/chats/${room}/messages/${id}`),
    };
  };
}

const lists = {
  history: inRoom("me", "messages"),
  context: inRoom("agent", "context"),
  queue: inRoom("agent", "messages"),
  rooms: ({ alice }) => ({
    read: (order, query) => alice.get(`/me/chats?sort_by=inserted_at&order=${order}&${query}`),
    add: () => alice.room(),
    erase: (id) => alice.delete(`/me/chats/${id}`),
  }),
};

const idsOf = ({ data }) => data.map(({ id }) => id);

test("a cursor gives each row that stays once and in order, whatever is added and deleted meanwhile", async () => {
  const scene = await roomWithAgent();
  for (const [name, open] of Object.entries(lists)) {
    const property = fc.asyncProperty(walk, async ({ order, limit, writes }) => {
      const { read, add, erase } = await open(scene);
      await Promise.all(times(7, add));
      const before = idsOf(await read(order, "limit=100"));
      const seen = [];
      const deeds = { add, eraseCursorRow: () => erase(seen.at(-1)), eraseOther: () => erase(before[3]) };
      for (let cursor = "", page = 0; cursor !== null; page++) {
        const writing = (writes[page] ?? []).map((deed) => deeds[deed]());
        const [reply] = await Promise.all([read(order, `limit=${limit}&cursor=${cursor}`), ...writing]);
        seen.push(...idsOf(reply));
        cursor = reply.body.metadata.next_cursor;
      }
      const after = idsOf(await read(order, "limit=100"));
      expect(new Set(seen).size, name).toBe(seen.length);
      expect(
        seen.filter((id) => after.includes(id)),
        name,
      ).toEqual(after.filter((id) => seen.includes(id)));
      expect(
        before.filter((id) => after.includes(id) && !seen.includes(id)),
        name,
      ).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 3, endOnFailure: true });
  }
});
