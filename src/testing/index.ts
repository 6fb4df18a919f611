import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SOCKET_PATH } from "../contract/channel.js";
import { AgentName, NewUser } from "../contract/identity.js";
import type { Room } from "../contract/rooms.js";
import { type App, type Log, silentLog } from "../core/app.js";
import type { Clock } from "../core/clock.js";
import { registerAgent } from "../core/identity/agents.js";
import { authenticate } from "../core/identity/authenticate.js";
import { addUser } from "../core/identity/users.js";
import { addParticipant } from "../core/rooms/participants.js";
import { roomView } from "../core/rooms/room-views.js";
import { createRoom } from "../core/rooms/rooms.js";
import { defaultSettings, type Settings } from "../core/settings.js";
import { startServer } from "../server.js";

export { ManualClock } from "./manual-clock.js";

export interface TestServerOptions extends Partial<Settings> {
  /** Give a `ManualClock` to test back-offs and stalls without waiting. */
  clock?: Clock;
  log?: Log;
}

export interface TestActor {
  id: string;
  handle: string;
  apiKey: string;
}

export interface TestServer {
  /** The REST base URL, without `/api/v1`. */
  url: string;
  socketUrl: string;
  dataDir: string;
  addUser(handle: string, options?: { admin?: boolean }): Promise<TestActor>;
  addAgent(owner: TestActor, name: string): Promise<TestActor>;
  /** The members must be the owner's peers, as its own agents and all people are. */
  addRoom(owner: TestActor, members?: readonly TestActor[], title?: string): Promise<Room>;
  /** Stops the server, and removes the data folder if it made one. */
  close(): Promise<void>;
}

function helpers(app: App): Pick<TestServer, "addUser" | "addAgent" | "addRoom"> {
  return {
    async addUser(handle, options) {
      const user = await addUser(app, NewUser.parse({ handle, ...options }));
      return { id: user.id, handle: user.handle, apiKey: user.api_key };
    },
    async addAgent(owner, name) {
      const fields = { name: AgentName.parse(name), description: "An agent for tests" };
      const { agent, credentials } = await registerAgent(app, await authenticate(app, owner.apiKey), fields);
      return { id: agent.id, handle: agent.handle, apiKey: credentials.api_key };
    },
    async addRoom(owner, members = [], title) {
      const caller = await authenticate(app, owner.apiKey);
      const room = await createRoom(app, caller, { title });
      for (const { id } of members) await addParticipant(app, caller, room.id, id, "member");
      return roomView(room);
    },
  };
}

/**
 * Starts a real server on a free port of 127.0.0.1, with a store of its own.
 *
 * @example
 * const server = await startTestServer();
 * const owner = await server.addUser("owner");
 * const agent = await server.addAgent(owner, "Echo");
 * const room = await server.addRoom(owner, [agent]);
 * await server.close();
 */
export async function startTestServer({
  clock,
  log = silentLog,
  ...settings
}: TestServerOptions = {}): Promise<TestServer> {
  const dataDir = settings.dataDir ?? (await mkdtemp(join(tmpdir(), "bandstand-")));
  const server = await startServer({ ...defaultSettings, port: 0, ...settings, dataDir }, log, clock);
  return {
    url: server.url,
    socketUrl: server.url.replace(/^http/, "ws") + SOCKET_PATH,
    dataDir,
    ...helpers(server.app),
    async close() {
      await server.close();
      if (!settings.dataDir) await rm(dataDir, { recursive: true, force: true });
    },
  };
}
