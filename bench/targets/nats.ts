import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Protocol } from "../load/subscription.js";
import { type Member, membersOf, type Room } from "../peers/roster.js";
import { freePort, HOST, startServer } from "../system/server-process.js";
import { inventRooms, startPeer } from "./peer-setup.js";
import type { StartOptions, Target } from "./target.js";

/** Undefined when nats-server is not on PATH. */
export function natsTarget(): Target | undefined {
  const { status, stdout } = spawnSync("nats-server", ["--version"], { encoding: "utf8" });
  if (status !== 0) return undefined;
  return {
    name: "nats",
    description:
      `NATS JetStream ${stdout.trim().split(" ").at(-1)} behind an HTTP gateway; ` +
      "does not sync each write, and appends acks unchecked",
    async start(options) {
      const rooms = inventRooms(options.roomCount);
      const password = randomUUID();
      const broker = await startBroker(options, rooms, password);
      const gateway = await startPeer(options, {
        script: "nats-gateway.ts",
        rooms,
        args: [String(broker.clientPort)],
        env: { GATEWAY_PASSWORD: password },
      });
      return {
        httpPort: gateway.port,
        rooms,
        serverPids: [broker.pid, gateway.pid],
        databasePids: [],
        protocol: (member, room) => natsProtocol(broker.socketPort, member, room),
      };
    },
  };
}

async function startBroker(options: StartOptions, rooms: Room[], gatewayPassword: string) {
  const [clientPort, socketPort, monitorPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const config = {
    listen: `${HOST}:${clientPort}`,
    http: `${HOST}:${monitorPort}`,
    websocket: { listen: `${HOST}:${socketPort}`, no_tls: true },
    jetstream: { store_dir: options.folder },
    authorization: { users: [{ user: "gateway", password: gatewayPassword }, ...subscribers(rooms)] },
  };
  const configPath = join(options.folder, "nats.conf");
  writeFileSync(configPath, JSON.stringify(config, null, 2));
  const pid = await startServer(options, {
    command: "nats-server",
    args: ["--config", configPath],
    env: process.env,
    healthUrl: `http://${HOST}:${monitorPort}/healthz`,
  });
  return { pid, clientPort, socketPort };
}

function subscribers(rooms: Room[]): object[] {
  return [...new Set(rooms.flatMap(membersOf))].map((member) => ({
    user: member.id,
    password: member.apiKey,
    permissions: {
      publish: { deny: ">" },
      subscribe: rooms
        .filter((room) => membersOf(room).includes(member))
        .map((room) => subjectFor(member, room)),
    },
  }));
}

function subjectFor(member: Member, room: Room): string {
  return member.kind === "agent" ? `agents.${member.id}.*` : `rooms.${room.id}.*`;
}

function natsProtocol(port: number, member: Member, room: Room): Protocol {
  const login = JSON.stringify({ user: member.id, pass: member.apiKey, verbose: false });
  // NATS treats the socket as a byte stream: a frame holds any number of lines, and may end inside one.
  let unfinishedLine = "";
  let messageHeader: string | undefined;
  return {
    port,
    path: "/",
    onFrame(frame, session) {
      const lines = (unfinishedLine + frame).split("\r\n");
      unfinishedLine = lines.pop() ?? "";
      for (const line of lines) {
        if (messageHeader !== undefined) {
          if (messageHeader.includes(".message_created ")) session.messageCreated(line);
          messageHeader = undefined;
        } else if (line.startsWith("MSG ")) messageHeader = line;
        else if (line === "PING") session.send("PONG\r\n");
        else if (line === "PONG") session.joined();
        else if (line.startsWith("-ERR")) session.refused(line);
        else if (line.startsWith("INFO ")) {
          session.send(`CONNECT ${login}\r\nSUB ${subjectFor(member, room)} 1\r\nPING\r\n`);
        }
      }
    },
  };
}
