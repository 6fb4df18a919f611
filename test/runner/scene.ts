import { readFileSync } from "node:fs";
import { eventually, watchedRoom } from "../sdk/scene.js";
import { BIN, startNode } from "../support/processes.js";
import { temporaryFolder } from "../support/storage.js";

/** Starts `bandstand run` with this actor's key, and waits until it listens. */
export async function startRunner(actor, args, env = {}) {
  const own = { BANDSTAND_URL: actor.server.url, BANDSTAND_API_KEY: actor.apiKey };
  const folders = { BANDSTAND_CONFIG_DIR: temporaryFolder(), TMPDIR: temporaryFolder() };
  const runner = startNode([BIN, "run", ...args], { env: { ...own, ...folders, ...env } });
  await runner.printed(/is listening/);
  return Object.assign(runner, { temporary: folders.TMPDIR });
}

/** A room whose agent is a runner. `answer` mentions it, and resolves to its reply. */
export async function roomWithRunner(args, env = {}) {
  const scene = await watchedRoom();
  const { alice, bot, room, seen } = scene;
  const runner = await startRunner(bot, args, env);
  async function answer(text, files = []) {
    await sendWithFiles(alice, room, text, bot, files);
    return seen.said(bot);
  }
  /** Resolves to the error of the first attempt, and takes the mention out of the queue. */
  async function failure(text) {
    const id = await alice.say(room, text, bot);
    const { attempts } = await seen.reached(id, bot, "failed");
    await alice.must("POST", `/me/chats/${room}/messages/${id}/deliveries/${bot.id}/skip`);
    return attempts[0].error;
  }
  async function download({ id }) {
    return (await alice.get(`/me/chats/${room}/files/${id}`)).bytes.toString();
  }
  return { ...scene, runner, answer, failure, download };
}

async function sendWithFiles(person, room, content, agent, files) {
  const attachment_ids = [];
  for (const [name, data] of files) {
    const headers = { "x-file-name": encodeURIComponent(name), "content-type": "application/octet-stream" };
    attachment_ids.push((await person.must("PUT", `/me/chats/${room}/files`, data, headers)).id);
  }
  const message = { content, mentions: [{ id: agent.id }], attachment_ids };
  await person.must("POST", `/me/chats/${room}/messages`, { message });
}

export const shell = (script) => ["--", "sh", "-c", script];

/** The process ids that a program wrote to a file, once it has. */
export async function pidsIn(path) {
  await eventually(() => readFileSync(path, "utf8")).toMatch(/\n/);
  return readFileSync(path, "utf8").trim().split(/\s+/).map(Number);
}

/** A process that has ended counts as gone before its parent collects it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
