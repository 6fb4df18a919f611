import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { readGist } from "../../src/core/supervision/gist.js";
import { detectLoop } from "../../src/core/supervision/loop-detector.js";
import { times } from "../support/seed.js";
import { healthy, loops } from "./conversations.js";
import { HOUR, thanks } from "./scene.js";

const agent = (index) => `agent-${String(index).padStart(2, "0")}`;

/** How many of the hops, each `[from, to, text]`, pass before a loop is found. */
function passedOf(hops, { gap = 0, memory = {} } = {}) {
  const found = hops.findIndex(([from, to, text], index) =>
    detectLoop(memory, {
      from: agent(from),
      to: [to].flat().map(agent),
      gist: readGist(text),
      at: index * gap,
    }),
  );
  return found < 0 ? Infinity : found + 1;
}

const ring = (texts, size = 2) => texts.map((text, index) => [index % size, (index + 1) % size, text]);

test.each(Object.keys(loops))("%s is a loop, in a pair or a ring of three", (name) => {
  for (const size of [2, 3]) expect(passedOf(ring(loops[name], size))).toBeLessThanOrEqual(20);
});

test.each(Object.keys(healthy))("%s is no loop", (name) => {
  expect(passedOf(ring(healthy[name]))).toBe(Infinity);
});

test("filler is found in rings of up to ten, round a hub, to all at once, and in bursts", () => {
  const shapes = [
    ...times(9, (extra) => ring(thanks(20), extra + 2)),
    times(20, (n) => (n % 2 ? [1 + ((n >> 1) % 3), 0, "Thanks"] : [0, 1 + ((n >> 1) % 3), "Thanks"])),
    times(20, (n) => [n % 4, [0, 1, 2, 3].filter((other) => other !== n % 4), "Thanks"]),
    times(20, (n) => [(n >> 3) % 2, 1 - ((n >> 3) % 2), "Thanks"]),
  ];
  for (const hops of shapes) expect(passedOf(hops)).toBeLessThanOrEqual(20);
});

test("a loop is found while others in the room do real work", () => {
  const hops = ring(thanks(20)).flatMap((hop, n) => [hop, [2, 3, `Port module ${n}`]]);
  expect(passedOf(hops)).toBeLessThanOrEqual(40);
});

test("identical alerts are no loop: one way, passed down a chain, or acknowledged now and then", () => {
  const alert = "Disk is 95% full";
  expect(passedOf(times(500, () => [0, 1, alert]))).toBe(Infinity);
  expect(passedOf(times(500, (n) => [n % 2, 1 + (n % 2), alert]))).toBe(Infinity);
  expect(passedOf(times(500, (n) => (n % 6 ? [0, 1, alert] : [1, 0, "Noted"])))).toBe(Infinity);
});

test("the same order to each of many agents, and an hourly greeting, are no loop", () => {
  const orders = times(30, (n) => [
    [0, n + 1, "Run your suite"],
    [n + 1, 0, "Done"],
  ]);
  expect(passedOf(orders.flat())).toBe(Infinity);
  expect(passedOf(ring(thanks(100)), { gap: HOUR })).toBe(Infinity);
});

test("a healthy room's memory is under 100 bytes, and no room's grows with its talk", () => {
  const [calm, crowded] = [{}, {}];
  passedOf(ring(healthy.counting), { memory: calm });
  passedOf(
    times(5000, (n) => [n % 50, times(30, (to) => 50 + to), `Thanks so much for the ${"x".repeat(n % 99)}`]),
    { memory: crowded },
  );
  expect(JSON.stringify(calm).length).toBeLessThan(100);
  expect(JSON.stringify(crowded).length).toBeLessThan(3000);
});

test.each([
  "1",
  "a",
  "wait 1",
  "wait1111 s",
  "@[[",
  "12:34:",
  "2026-10-05t",
  "attempt 1",
  "谢",
  "👍",
  "İ",
  " ",
])("a text of nothing but %j takes time in proportion to its length", (unit) => {
  // The least CPU time of several rounds, which a loaded machine does not stretch.
  function cost(length, repeats) {
    const text = unit.repeat(length / unit.length);
    const rounds = times(3, () => {
      const before = process.cpuUsage();
      for (let count = 0; count < repeats; count++) readGist(text);
      const { user, system } = process.cpuUsage(before);
      return user + system;
    });
    return Math.min(...rounds);
  }
  expect(cost(limits.text_characters, 2)).toBeLessThan(10 * cost(limits.text_characters / 50, 100) + 10_000);
});
