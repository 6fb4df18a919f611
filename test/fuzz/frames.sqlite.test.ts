import fc from "fast-check";
import { expect, test } from "vitest";
import { channels } from "../../src/contract/channels/index.js";
import { roomWithAgent } from "../support/workspace.js";
import { casesFor, patience, SEED } from "./runs.js";
import { awkwardText, damaged, encode, mangled } from "./values.js";

const FRAMES_PER_BURST = 5;
/** Bad UTF-8, and a frame that is not Phoenix's. */
const CLIENT_FAULTS = [1007, 1011];

function framesAbout(ids) {
  const ref = fc.oneof(fc.constantFrom(null, "1", "2", 3), awkwardText);
  const id = fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...ids) }, awkwardText);
  const topic = fc.tuple(fc.constantFrom(...Object.keys(channels)), id).map((parts) => parts.join(":"));
  const frames = fc.tuple(
    ref,
    ref,
    fc.oneof({ weight: 6, arbitrary: topic }, fc.constant("phoenix"), awkwardText),
    fc.oneof({ weight: 6, arbitrary: fc.constantFrom("phx_join", "phx_leave", "heartbeat") }, awkwardText),
    fc.constant({}),
  );
  const texts = frames.map(encode);
  return fc.oneof({ weight: 15, arbitrary: texts }, mangled(frames).map(encode), damaged(texts));
}

test.each(["alice", "bot"])(
  "whatever frames %s sends, the socket answers or closes",
  patience,
  async (who) => {
    const scene = await roomWithAgent();
    const { alice, bot, room } = scene;
    const bystander = await alice.listen(`chat_room:${room}`);
    const burst = fc.array(framesAbout([room, alice.id, bot.id]), {
      minLength: FRAMES_PER_BURST,
      maxLength: FRAMES_PER_BURST,
    });
    const outcomes = new Set();
    let socket = await scene[who].connect();
    for (const frames of fc.sample(burst, {
      seed: SEED,
      numRuns: casesFor("frames", 2 * FRAMES_PER_BURST),
    })) {
      for (const frame of frames) socket.ws.send(frame ?? "", { binary: false });
      const outcome = await socket.call(null, "last", "phx_leave").then(
        () => "answered",
        (error) => (socket.ws.readyState === socket.ws.OPEN ? error.message : socket.closed),
      );
      expect(["answered", ...CLIENT_FAULTS], fc.stringify(frames)).toContain(outcome);
      outcomes.add(outcome);
      if (outcome !== "answered") socket = await scene[who].connect();
      await bystander.rest();
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(["answered", 1011]));
    const id = await alice.say(room, "Still here", bot);
    expect((await bystander.next("message_created")).id).toBe(id);
  },
);
