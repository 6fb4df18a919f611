import { expect, test } from "vitest";
import { roomWithAgent } from "./support/workspace.js";

test("a mention wakes an agent, and a person watches it being processed and answered", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const watcher = await alice.listen(`chat_room:${room}`);
  const socket = await bot.listen(`chat_room:${room}`);

  const id = await alice.say(room, "@Bot what is the plan?", bot);
  expect(await socket.next("message_created")).toMatchObject({
    id,
    content: `@[[${bot.id}]] what is the plan?`,
  });
  const statusOf = ({ metadata }) => metadata.delivery_status[bot.id].status;
  expect(statusOf(await watcher.next("message_updated"))).toBe("delivered");

  await bot.mark(room, id, "processing");
  const answer = await bot.say(room, "Ship it.", alice);
  await bot.mark(room, id, "processed");

  expect(statusOf(await watcher.next("message_updated"))).toBe("processing");
  expect(statusOf(await watcher.next("message_updated"))).toBe("processed");
  expect((await watcher.next("message_created")).id).toBe(id);
  expect(await watcher.next("message_created")).toMatchObject({ id: answer, sender_name: "Bot" });
  expect(await bot.next(room)).toBeUndefined();
  expect(await socket.rest()).toEqual([]);
});
