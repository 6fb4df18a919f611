import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../sdk/scene.js";
import { temporaryFolder } from "../support/storage.js";
import { isRunning, pidsIn, roomWithRunner, shell, startRunner } from "./scene.js";

/** A runner in the middle of a first attempt that never ends, with a process that its program started. */
async function midTurn(prelude = "") {
  const env = { PIDS: join(temporaryFolder(), "pids") };
  // Its input ends only once the runner has finished starting it.
  const args = shell(
    `[ "$BANDSTAND_ATTEMPT" = 1 ] || exec echo again; cat >/dev/null; ${prelude} sleep 100 & echo $$ $! >"$PIDS"; wait`,
  );
  const scene = await roomWithRunner(args, env);
  const id = await scene.alice.say(scene.room, "go", scene.bot);
  const pids = await pidsIn(env.PIDS);
  expect(pids.map(isRunning)).toEqual([true, true]);
  return { ...scene, id, args, allEnd: () => eventually(() => pids.filter(isRunning)).toEqual([]) };
}

test("interrupt ends the program and what it started, even if they ignore SIGTERM", async () => {
  const { alice, bot, room, seen, id, allEnd } = await midTurn("trap '' TERM;");
  await alice.must("POST", `/me/chats/${room}/agents/interrupt`);
  await allEnd();
  await seen.reached(id, bot, "processed");
  expect(await seen.rowsFrom(bot)).toEqual([]);
});

test.each([
  ["SIGTERM", 0],
  ["SIGKILL", null],
])("after %s mid-turn no program is left, and the next runner answers once", async (signal, code) => {
  const { bot, seen, id, args, runner, allEnd } = await midTurn();
  expect(await runner.stop(signal)).toBe(code);
  await allEnd();
  await startRunner(bot, args);
  await seen.reached(id, bot, "processed");
  expect((await seen.rowsFrom(bot)).map(({ text }) => text)).toEqual(["@alice again"]);
});
