import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { z } from "zod";
import { Client } from "../client/client.js";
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
import { type RunningServer, startServer } from "../server.js";
import { type Conversation, conversation, type TestActor } from "./conversation.js";

export type { Outcome, Row, SendOptions, TestActor, WaitOptions } from "./conversation.js";
export { ManualClock } from "./manual-clock.js";

export interface TestServerOptions extends Partial<Settings> {
  /** Give a `ManualClock` to test back-offs and stalls without waiting. */
  clock?: Clock;
  log?: Log;
}

export interface TestServer extends Conversation {
  /** The REST base URL, without `/api/v1`. */
  url: string;
  socketUrl: string;
  dataDir: string;
  addUser(handle: string, options?: { admin?: boolean }): Promise<TestActor>;
  addAgent(owner: TestActor, name: string): Promise<TestActor>;
  /** The members must be the owner's peers, as its own agents and all people are. */
  addRoom(owner: TestActor, members?: readonly TestActor[], title?: string): Promise<Room>;
  /** Stops the server, and starts it again on the same store and port. */
  restart(): Promise<void>;
  /** Stops the server, and removes the data folder if it made one. */
  close(): Promise<void>;
}

/** Users of the kit should read what is wrong with a name, not a schema's report. */
function checked<Value>(schema: z.ZodType<Value>, given: unknown, what: string): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw new Error(`${what} is not valid: ${result.error.issues.map(({ message }) => message).join("; ")}`);
}

function helpers(url: string, app: () => App): Pick<TestServer, "addUser" | "addAgent" | "addRoom"> {
  function actor({ id, handle }: { id: string; handle: string }, apiKey: string): TestActor {
    return { id, handle, apiKey, client: new Client({ url, apiKey }) };
  }
  return {
    async addUser(handle, options) {
      const user = await addUser(app(), checked(NewUser, { handle, ...options }, `The handle "${handle}"`));
      return actor(user, user.api_key);
    },
    async addAgent(owner, name) {
      const fields = {
        name: checked(AgentName, name, `The name "${name}"`),
        description: "An agent for tests",
      };
      const { agent, credentials } = await registerAgent(
        app(),
        await authenticate(app(), owner.apiKey),
        fields,
      );
      return actor(agent, credentials.api_key);
    },
    async addRoom(owner, members = [], title) {
      const caller = await authenticate(app(), owner.apiKey);
      const room = await createRoom(app(), caller, { title });
      for (const { id } of members) await addParticipant(app(), caller, room.id, id, "member");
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
 * // Start the agent under test with server.url and agent.apiKey, then:
 * const { replies } = await server.mention(owner, room, agent, "Hello");
 * await server.close();
 */
export async function startTestServer({
  clock,
  log = silentLog,
  ...settings
}: TestServerOptions = {}): Promise<TestServer> {
  const dataDir = settings.dataDir ?? (await mkdtemp(join(tmpdir(), "bandstand-")));
  const start = (port: number): Promise<RunningServer> =>
    startServer({ ...defaultSettings, ...settings, port, dataDir }, log, clock);
  async function removeData(): Promise<void> {
    if (!settings.dataDir) await rm(dataDir, { recursive: true, force: true });
  }
  let server = await start(settings.port ?? 0).catch(async (error) => {
    await removeData();
    throw error;
  });
  const { url } = server;
  let closing: Promise<void> | undefined;
  return {
    url,
    socketUrl: url.replace(/^http/, "ws") + SOCKET_PATH,
    dataDir,
    ...helpers(url, () => server.app),
    ...conversation,
    async restart() {
      await server.close();
      server = await start(Number(new URL(url).port));
    },
    close() {
      closing ??= server.close().finally(removeData);
      return closing;
    },
  };
}
