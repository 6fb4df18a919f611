import { expect, onTestFinished } from "vitest";
import { ManualClock, startTestServer } from "../../src/testing/index.js";
import { Actor } from "./actor.js";
import { request } from "./http.js";
import { temporaryStorage } from "./storage.js";

/**
 * A real server on the store under test, with a clock that only `clock.advance` moves.
 * It stops when the test ends, and fails the test if it logged an error.
 */
export async function startWorkspace(settings = {}) {
  const clock = settings.clock ?? new ManualClock();
  const storage = await temporaryStorage();
  const logs = [];
  const record = (level) => (fields, message) => logs.push({ level, message, ...fields });
  const log = { info: record("info"), warn: record("warn"), error: record("error") };
  const start = (more = {}) =>
    startTestServer({ rateLimit: 0, ...storage, clock, log, ...settings, ...more });
  let server = await start();
  onTestFinished(async () => {
    await server.close();
    expect(logs.filter(({ level }) => level === "error")).toEqual([]);
  });

  const workspace = {
    clock,
    storage,
    logs,
    url: server.url,
    user: async (handle, options?) => new Actor(workspace, await server.addUser(handle, options)),
    /** A request with no credential, to a path from the root. */
    request: (path, options?) => request(workspace.url + path, options),
    /** Stops the server and starts it again on the same store and port. */
    async restart(more = {}) {
      await server.close();
      server = await start({ port: Number(new URL(server.url).port), ...more });
    },
  };
  return workspace;
}

/** The usual scene: `alice` owns `bot` and a room with the two of them. */
export async function roomWithAgent(settings = {}) {
  const workspace = await startWorkspace(settings);
  const alice = await workspace.user("alice");
  const bot = await alice.agent("Bot");
  return { workspace, clock: workspace.clock, alice, bot, room: await alice.room(bot) };
}
