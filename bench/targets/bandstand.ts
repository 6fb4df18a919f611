import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Protocol } from "../load/subscription.js";
import type { Member, Room } from "../peers/roster.js";
import { freePort, HOST, PROJECT_ROOT, startServer } from "../system/server-process.js";
import { Teardown } from "../system/teardown.js";
import { createRooms } from "./bandstand-rooms.js";
import type { Deployment, StartOptions, Target } from "./target.js";

const CLI = join(PROJECT_ROOT, "dist", "cli", "main.js");

export const bandstand: Target = {
  name: "bandstand",
  description: "on SQLite, default settings but no rate limit; every commit synced",
  start: (options) => startBandstand(options, []),
};

export interface Nodes extends Deployment {
  ports: number[];
  /** Stops the nodes, and starts them again on the same ports once the work is done. */
  whileStopped(work: () => Promise<void>): Promise<void>;
}

/** With several nodes, sockets go to each in turn. */
export async function startBandstand(
  options: StartOptions,
  databaseArgs: string[],
  nodeCount = 1,
): Promise<Nodes> {
  const storageArgs = ["--data", join(options.folder, "data"), ...databaseArgs];
  const profileArgs = options.profileFolder ? ["--cpu-prof", "--cpu-prof-dir", options.profileFolder] : [];
  // The caller's own settings could change what is measured, or name a database that is in use.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([key]) => !key.startsWith("BANDSTAND_")),
  );

  const servers = new Teardown();
  options.teardown.add(() => servers.run());
  const startNode = (port: number): Promise<number> =>
    startServer(
      { ...options, teardown: servers },
      {
        command: process.execPath,
        args: [...profileArgs, CLI, "serve", "--port", String(port), ...storageArgs],
        env: { ...env, BANDSTAND_RATE_LIMIT: "0" },
        healthUrl: `http://${HOST}:${port}/health`,
      },
    );
  const ports: number[] = [];
  const serverPids: number[] = [];
  while (ports.length < nodeCount) {
    const port = await freePort();
    serverPids.push(await startNode(port));
    ports.push(port);
  }
  const [httpPort] = ports as [number];
  const watcher = await addPerson("watcher", storageArgs, env);
  let sockets = 0;
  return {
    httpPort,
    ports,
    rooms: await createRooms(httpPort, watcher, options.roomCount),
    serverPids,
    databasePids: [],
    protocol: (member, room) => phoenixProtocol(ports[sockets++ % nodeCount] as number, member, room),
    async whileStopped(work) {
      await servers.run();
      await work();
      for (const [index, port] of ports.entries()) serverPids[index] = await startNode(port);
    },
  };
}

async function addPerson(handle: string, storageArgs: string[], env: NodeJS.ProcessEnv): Promise<Member> {
  const args = [CLI, "user", "add", handle, "--json", ...storageArgs];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, timeout: 30_000 }).catch(
    (error) => {
      // The error's own message quotes the command line, database password included.
      throw new Error(`user add failed: ${error.stderr}`);
    },
  );
  const { id, api_key: apiKey } = JSON.parse(stdout);
  return { id, name: handle, kind: "user", apiKey };
}

let lastJoinRef = 0;

function phoenixProtocol(port: number, member: Member, room: Room): Protocol {
  // Distinct, so that the server cannot send one ready-made frame to everyone.
  const joinRef = String(++lastJoinRef);
  const topic = `chat_room:${room.id}`;
  const messageCreated = `["${joinRef}",null,"${topic}","message_created"`;
  const joinReply = `["${joinRef}","${joinRef}","${topic}","phx_reply"`;
  return {
    port,
    path: `/api/v1/socket/websocket?vsn=2.0.0&api_key=${encodeURIComponent(member.apiKey)}`,
    greeting: JSON.stringify([joinRef, joinRef, topic, "phx_join", {}]),
    heartbeat: JSON.stringify([null, "0", "phoenix", "heartbeat", {}]),
    onFrame(frame, session) {
      if (frame.startsWith(messageCreated)) session.messageCreated(frame);
      else if (frame.startsWith(joinReply)) {
        if (JSON.parse(frame)[4].status === "ok") session.joined();
        else session.refused(frame);
      }
    },
  };
}
