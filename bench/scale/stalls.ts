import { createReadStream, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { RoomDriver } from "../load/room-driver.js";
import type { Room } from "../peers/roster.js";
import { percentile } from "../statistics.js";
import { residentKib } from "../system/process-usage.js";
import { COMMON_WORDS } from "./costs.js";
import type { Inputs } from "./inputs.js";
import type { Workspace } from "./workspace.js";

/** Long work. Resolves to a few words on how much it did. */
type Work = () => Promise<string>;

export interface Stall {
  name: string;
  amount: string;
  seconds: number;
  deliveries: number;
  p99Ms: number;
  longestMs: number;
  startMib: number;
  peakMib: number;
}

const PAUSE_MS = 5;
const POLL_MS = 100;

const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MiB`;

function workOn(
  { request, room, store, messages }: Workspace,
  inputs: Inputs,
  seconds: number,
): Record<string, Work> {
  const { id, watcher } = room;
  let importedId = "";

  async function send<Data>(method: string, path: string, file: string): Promise<Data> {
    const body = { method, body: createReadStream(file), headers: { "x-file-name": "input" } };
    return ((await (await request(watcher, path, body)).json()) as { data: Data }).data;
  }

  async function purge(roomId: string): Promise<void> {
    await request(watcher, `/me/chats/${roomId}`, { method: "DELETE" });
    // A full read could wait for the write lock, and so stop the clock of the deliveries too.
    const remains = store.reader.behind.db.selectFrom("rooms").select("id").where("id", "=", roomId);
    while (await remains.executeTakeFirst()) await sleep(POLL_MS);
  }

  return {
    Nothing: () => sleep(seconds * 1000, "-"),
    async Search() {
      const queries = [COMMON_WORDS, "ref 17", "con absent"].map(encodeURIComponent);
      let count = 0;
      for (const end = Date.now() + seconds * 1000; Date.now() < end; count++) {
        await (await request(watcher, `/me/search?limit=100&q=${queries[count % queries.length]}`)).json();
      }
      return `${count} searches`;
    },
    async Export() {
      let bytes = 0;
      for await (const piece of (await request(watcher, `/me/chats/${id}/export`)).body ?? [])
        bytes += piece.length;
      return mebibytes(bytes);
    },
    async Import() {
      importedId = (await send<{ id: string }>("POST", "/me/chats/import", inputs.roomFile)).id;
      return mebibytes(statSync(inputs.roomFile).size);
    },
    async Upload() {
      return mebibytes((await send<{ bytes: number }>("PUT", `/me/chats/${id}/files`, inputs.upload)).bytes);
    },
    async Thumbnail() {
      const file = await send<{ has_thumb: boolean }>("PUT", `/me/chats/${id}/files`, inputs.image);
      if (!file.has_thumb) throw new Error("The image got no thumbnail");
      return "one PNG";
    },
    "Purge of the imported room": () =>
      purge(importedId).then(() => mebibytes(statSync(inputs.roomFile).size)),
    "Purge of the large room": () => purge(id).then(() => `${messages.toLocaleString("en-US")} messages`),
  };
}

async function watch(driver: RoomDriver, pids: number[], work: Work): Promise<Omit<Stall, "name">> {
  const startMib = residentKib(pids) / 1024;
  let peakMib = startMib;
  const sampler = setInterval(() => {
    peakMib = Math.max(peakMib, residentKib(pids) / 1024);
  }, POLL_MS / 2).unref();
  const times: number[] = [];
  let isWorking = true;
  const deliver = async (): Promise<void> => {
    for (; isWorking; await sleep(PAUSE_MS)) times.push(await driver.deliver());
  };
  const stop = (): void => {
    isWorking = false;
    clearInterval(sampler);
  };
  const startedAt = performance.now();
  const [amount] = await Promise.all([work().finally(stop), deliver()]);
  const seconds = (performance.now() - startedAt) / 1000;
  const [p99Ms, longestMs] = [percentile(times, 99), percentile(times, 100)];
  return { amount, seconds, deliveries: times.length, p99Ms, longestMs, startMib, peakMib };
}

/** Times one delivery after another in a second room while each kind of long work runs. Deletes the large room. */
export async function* measureStalls(
  workspace: Workspace,
  inputs: Inputs,
  seconds: number,
): AsyncGenerator<Stall> {
  const { deployment } = workspace;
  let serial = 0;
  const driver = new RoomDriver(deployment, deployment.rooms[1] as Room, () => ++serial);
  try {
    await Promise.all([driver.connectAgent(), driver.connectWatchers(1)]);
    await driver.deliver();
    for (const [name, work] of Object.entries(workOn(workspace, inputs, seconds))) {
      yield { name, ...(await watch(driver, deployment.serverPids, work)) };
    }
  } finally {
    driver.close();
  }
}
