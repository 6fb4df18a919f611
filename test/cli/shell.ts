import { expect } from "vitest";
import { BIN, bandstand, startNode } from "../support/processes.js";
import { temporaryFolder } from "../support/storage.js";
import { roomWithAgent } from "../support/workspace.js";

/** Runs the built command in a folder of its own, as `actor` or else with no key. */
export function shellOf(actor?) {
  const cwd = temporaryFolder();
  const credentials = actor && { BANDSTAND_URL: actor.server.url, BANDSTAND_API_KEY: actor.apiKey };
  const env = { BANDSTAND_CONFIG_DIR: `${cwd}/config`, TZ: "UTC", ...credentials };
  const wordsOf = (line) => (typeof line === "string" ? line.split(" ") : line);
  const run = (line, input?) => bandstand(wordsOf(line), { env, cwd, input });

  /** The standard output of a command that must succeed. */
  async function ok(line, input?) {
    const { code, stdout, stderr } = await run(line, input);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  return {
    cwd,
    env,
    run,
    ok,
    start: (line) => startNode([BIN, ...wordsOf(line)], { env, cwd }),
    json: async (line, input?) => JSON.parse(await ok([...wordsOf(line), "--json"], input)),
    /** The standard error of a command that must fail, and print no result. */
    async refusal(line, input?) {
      const { code, stdout, stderr } = await run(line, input);
      expect({ code, stdout }, stderr).toEqual({ code: 1, stdout: "" });
      return stderr;
    },
  };
}

/** `alice`, her `bot` and their room "Launch", with a shell that has her key. */
export async function cliScene(settings?) {
  const scene = await roomWithAgent(settings);
  await scene.alice.must("PATCH", `/me/chats/${scene.room}`, { chat: { title: "Launch" } });
  return { ...scene, ...shellOf(scene.alice) };
}

/** Waits for an agent's next mention, and starts a turn on it. */
export async function takeMention(agent) {
  const message = await agent.must("GET", "/agent/messages/next?wait=60");
  await agent.mark(message.chat_room_id, message.id, "processing");
  return message;
}
