import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Actor } from "../support/actor.js";
import { BIN, bandstand, serve, startNode } from "../support/processes.js";
import { temporaryFolder, temporaryStorage } from "../support/storage.js";
import { connectionStatus } from "./cluster.js";
import { eventually, startTraffic } from "./traffic.js";

const unlimited = ["--rate-limit", "0"];

test("a second server on a folder is refused, a command is not, and kill -9 leaves no lock and loses nothing", async () => {
  const storage = await temporaryStorage();
  const nodes = [await serve(storage, unlimited)];
  const owner = await nodes[0].user("owner");
  const traffic = await startTraffic(nodes, owner);
  const idle = await owner.agent("Idle");
  const room = await owner.room(idle);
  await idle.connect();

  const second = await bandstand(["serve", "--port", "0", "--data", storage.dataDir]);
  expect(second.code).toBe(1);
  expect(second.stderr).toContain(`Another Bandstand server is running on ${storage.dataDir}`);
  expect(await connectionStatus(nodes[0], owner, room, idle)).toBe("connected");

  await nodes[0].stop("SIGKILL");
  nodes[0] = await serve(storage, unlimited);

  expect(await connectionStatus(nodes[0], owner, room, idle)).toBe("disconnected");
  await traffic.verify();
});

/** Runs a command with a small disk at `folder`, which only that process and its children see. */
const onSmallDisk = (folder) => [
  ...["--map-root-user", "--mount", "sh", "-c"],
  'mount -t tmpfs -o size=64m none "$0" && exec "$@"',
  folder,
];
const canMount = spawnSync("unshare", [...onSmallDisk(tmpdir()), "true"]).status === 0;

test.runIf(canMount)(
  "a full disk gives 503 and no false 201, and the server works again once there is room",
  async () => {
    const folder = temporaryFolder();
    const args = [process.execPath, BIN, "serve", "--port", "0", "--data", folder, ...unlimited];
    const server = startNode([...onSmallDisk(folder), ...args], { program: "unshare" });
    const [, url] = await server.printed(/listening on (\S+)\n/);
    const disk = `/proc/${server.child.pid}/root${folder}`;
    const apiKey = readFileSync(join(disk, "admin.key"), "utf8").trim();
    const owner = new Actor({ url }, { id: "", handle: "admin", apiKey });
    const traffic = await startTraffic([{ url }], owner);
    const filler = join(disk, "filler");

    expect(() => writeFileSync(filler, Buffer.alloc(64 * 1024 * 1024))).toThrow(/ENOSPC/);

    await eventually(() => traffic.statuses.filter((status) => status === 503).length).toBeGreaterThan(20);
    expect((await owner.post("/me/chats", { chat: {} })).status).toBe(503);
    expect((await owner.get("/me/chats")).data, "reads go on").toHaveLength(2);

    rmSync(filler);

    await traffic.verify();
  },
);

test.runIf(spawnSync("prlimit", ["--version"]).status === 0)(
  "a server that can write no more still shows its staged rows, and stops without losing them",
  async () => {
    const storage = await temporaryStorage();
    const server = await serve(storage);
    const owner = await server.user("owner");
    const bot = await owner.agent("Bot");
    const room = await owner.room(bot);
    const id = await owner.say(room, "Acknowledged", bot);

    execFileSync("prlimit", ["--pid", `${server.child.pid}`, "--fsize=1"]);

    expect(await bot.must("GET", `/agent/chats/${room}/context`)).toMatchObject([{ id }]);
    expect((await bot.post(`/agent/chats/${room}/messages/${id}/processing`)).status).toBe(503);
    expect((await owner.post("/me/chats", { chat: {} })).status).toBe(503);
    expect(await server.stop()).toBe(0);
    const again = new Actor(await serve(storage), bot);
    expect(await again.must("GET", `/agent/chats/${room}/messages?status=pending`)).toMatchObject([{ id }]);
  },
);
