import { expect, onTestFinished } from "vitest";
import { ManualClock, startTestServer } from "../../src/testing/index.js";
import { Actor } from "./actor.js";
import { request } from "./http.js";
import { frameFaults } from "./sent-frames.js";
import { temporaryStorage } from "./storage.js";

/** Each node has a rate limit of its own, so a test of the limit gets one node. */
const usualNodeCount = (settings) => (process.env.TEST_STORE === "cluster" && !settings.rateLimit ? 2 : 1);

/**
 * A real server on the store under test, with a clock that only `clock.advance` moves.
 * It stops when the test ends, and fails the test if it logged an error or sent a frame that breaks the contract.
 *
 * In the `cluster` project it is two nodes, and actors' requests and sockets go to each in turn.
 * Pass `nodes: 1` for a rule that holds for each node apart.
 */
export async function startWorkspace({ nodes: nodeCount = undefined, ...settings } = {}) {
  const clock = settings.clock ?? new ManualClock();
  const storage = await temporaryStorage();
  const logs = [];
  const record = (level) => (fields, message) => logs.push({ level, message, ...fields });
  const log = { info: record("info"), warn: record("warn"), error: record("error") };
  const nodes = [];
  const turns = { request: 0, socket: 0 };

  async function start(ports = [], more = {}) {
    for (let index = 0; index < (nodeCount ?? usualNodeCount(settings)); index++) {
      const shared = { rateLimit: 0, publicUrl: nodes[0]?.url ?? "", ...storage, clock, log };
      const own = index > 0 ? { port: 0, metricsPort: undefined } : {};
      const port = ports[index] && { port: ports[index] };
      nodes.push(await startTestServer({ ...shared, ...settings, ...more, ...own, ...port }));
    }
  }

  const stop = () => Promise.all(nodes.splice(0).map((node) => node.close()));

  /** A node has heard of its own write by the time it replies. The others hear of it a moment later. */
  async function settle() {
    if (nodes.length < 2) return;
    await Promise.allSettled(nodes.map(async ({ url }) => (await fetch(`${url}/ready`)).arrayBuffer()));
  }

  async function settled(work) {
    const result = await work;
    await settle();
    return result;
  }

  onTestFinished(async () => {
    await stop();
    expect(logs.filter(({ level }) => level === "error")).toEqual([]);
    expect(frameFaults.splice(0).slice(0, 1)).toEqual([]);
  });
  await start();
  const advance = clock.advance?.bind(clock);
  if (advance) clock.advance = (ms) => settled(advance(ms));

  const urls = nodes.map(({ url }) => url);
  const workspace = {
    clock,
    storage,
    logs,
    url: urls[0],
    urls,
    nextUrl: (use) => urls[turns[use]++ % urls.length],
    settle,
    user: async (handle, options?) => new Actor(workspace, await nodes[0].addUser(handle, options)),
    /** A request with no credential, to a path from the root of the first node. */
    request: (path, options?) => settled(request(workspace.url + path, options)),
    stop,
    /** Stops every node, and starts them again on the same store and ports. */
    async restart(more = {}) {
      await stop();
      // A failed request makes the client notice that its kept-alive connections are gone.
      await Promise.allSettled(urls.map((url) => fetch(url)));
      await start(
        urls.map((url) => Number(new URL(url).port)),
        more,
      );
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
