import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type App, openApp, silentLog } from "../../src/core/app.js";
import { systemClock } from "../../src/core/clock.js";
import { defaultSettings } from "../../src/core/settings.js";
import type { Member, Room } from "../peers/roster.js";
import { HOST, type Site } from "../system/server-process.js";
import { startBandstand } from "../targets/bandstand.js";
import { scratchDatabase } from "../targets/bandstand-postgres.js";
import type { Deployment } from "../targets/target.js";
import { seedRoom } from "./seed.js";

const ROOM_COUNT = 20;
const BACKLOG_SHARE = 0.2;

interface Body {
  method: string;
  body?: RequestInit["body"];
  headers?: Record<string, string>;
}

/** A running server whose messages are mostly in one room, which is the hardest place for them to be. */
export interface Workspace {
  deployment: Deployment;
  room: Room;
  /** Has a fifth as many rows, and its agent has finished none of the mentions among them. */
  backlogged: Room;
  messages: number;
  /** A second way into the server's store, like the one that the command line has. */
  store: App;
  /** Rejects unless the reply is a success. Paths are under `/api/v1`. */
  request(caller: Member, path: string, body?: Body): Promise<Response>;
}

export const jsonBody = (value: object): Body => ({ method: "POST", body: JSON.stringify(value) });

export interface WorkspaceOptions {
  databaseUrl?: string | undefined;
  profile?: string | undefined;
}

export async function startWorkspace(
  site: Site,
  messages: number,
  options: WorkspaceOptions,
): Promise<Workspace> {
  const folder = join(site.folder, String(messages));
  mkdirSync(folder);
  const databaseUrl = options.databaseUrl && (await scratchDatabase(options.databaseUrl, site.teardown));
  const deployment = await startBandstand(
    { ...site, folder, roomCount: ROOM_COUNT, profileFolder: options.profile },
    databaseUrl ? ["--database-url", databaseUrl] : [],
  );
  const settings = { ...defaultSettings, dataDir: join(folder, "data"), databaseUrl };
  const store = await openApp(settings, systemClock, silentLog);
  site.teardown.add(() => store.close());

  async function request(caller: Member, path: string, body?: Body): Promise<Response> {
    const response = await fetch(`http://${HOST}:${deployment.httpPort}/api/v1${path}`, {
      ...body,
      headers: { "x-api-key": caller.apiKey, ...body?.headers },
      duplex: "half",
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  // Gives the inbox an item from each room.
  const event = { message_type: "attention", content: "Which port?", metadata: { kind: "question" } };
  for (const { id, agent } of deployment.rooms)
    await request(agent, `/agent/chats/${id}/events`, jsonBody({ event }));
  const room = deployment.rooms[0] as Room;
  const backlogged = deployment.rooms[2] as Room;
  await deployment.whileStopped(async () => {
    await seedRoom(store, room, { total: messages, unfinished: 100 });
    await seedRoom(store, backlogged, { total: messages * BACKLOG_SHARE, unfinished: Infinity });
  });
  return { deployment, room, backlogged, messages, store, request };
}
