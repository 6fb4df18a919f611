import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../../client/errors.js";
import { unlessAborted } from "../../client/waiting.js";
import { Child, type Program } from "../child.js";

/** Keeps each room's conversation id across restarts. */
export interface SessionStore {
  get(roomId: string): string | undefined;
  set(roomId: string, sessionId: string): void;
}

export interface PromptListener {
  onUpdate(update: acp.SessionUpdate): void;
  onPermission(
    request: acp.RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<acp.RequestPermissionOutcome>;
}

/** Long enough for `npx` to fetch an adapter first. */
const START_SECONDS = 120;
const AUTH_REQUIRED = acp.RequestError.authRequired().code;

/** One running ACP agent, with a conversation for each room. */
export class AcpConnection {
  readonly #child: Child;
  readonly #connection: acp.ClientConnection;
  readonly #sessionsByRoom = new Map<string, string>();
  readonly #listeners = new Map<string, PromptListener>();
  /** Resolves to what the agent can do, once it has said so. */
  readonly ready: Promise<acp.AgentCapabilities>;

  constructor(program: Program, clientInfo: acp.Implementation) {
    this.#child = new Child(program);
    const { stdin, stdout } = this.#child.process;
    this.#connection = acp
      .client({ name: "bandstand" })
      .onNotification("session/update", ({ params }) =>
        this.#listeners.get(params.sessionId)?.onUpdate(params.update),
      )
      .onRequest("session/request_permission", async ({ params, signal }) => ({
        outcome: (await this.#listeners.get(params.sessionId)?.onPermission(params, signal)) ?? {
          outcome: "cancelled",
        },
      }))
      .connect(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
    void this.#connection.closed.then(() => this.#child.stop());
    this.ready = this.#initialize(clientInfo);
  }

  get isClosed(): boolean {
    return this.#connection.signal.aborted;
  }

  /** The room's conversation: the open one, or the stored one if the agent can take it up, or else a new one. */
  async sessionFor(roomId: string, store: SessionStore, onForgotten: () => void): Promise<string> {
    const open = this.#sessionsByRoom.get(roomId);
    if (open) return open;
    const place = { cwd: process.cwd(), mcpServers: [] };
    const stored = store.get(roomId);
    let sessionId = stored && (await this.#takeUp({ ...place, sessionId: stored })) ? stored : undefined;
    if (!sessionId) {
      const opening: Promise<acp.NewSessionResponse> = this.#connection.agent.request("session/new", place);
      sessionId = (await this.#explained(opening)).sessionId;
      store.set(roomId, sessionId);
      if (stored) onForgotten();
    }
    this.#sessionsByRoom.set(roomId, sessionId);
    return sessionId;
  }

  async prompt(request: acp.PromptRequest, listener: PromptListener): Promise<acp.StopReason> {
    this.#listeners.set(request.sessionId, listener);
    try {
      return (await this.#explained(this.#connection.agent.request("session/prompt", request))).stopReason;
    } finally {
      this.#listeners.delete(request.sessionId);
    }
  }

  cancel(sessionId: string): void {
    // It fails only if the agent has gone, which ends the prompt too.
    this.#connection.agent.notify("session/cancel", { sessionId }).catch(() => {});
  }

  async close(): Promise<void> {
    this.#connection.close();
    await this.#child.stop();
  }

  async #initialize(clientInfo: acp.Implementation): Promise<acp.AgentCapabilities> {
    const greeting = this.#connection.agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo,
    });
    const patience = AbortSignal.timeout(START_SECONDS * 1000);
    try {
      const { protocolVersion, agentCapabilities = {} } = await unlessAborted(
        this.#explained(greeting),
        patience,
      );
      if (protocolVersion === acp.PROTOCOL_VERSION) return agentCapabilities;
      throw new Error(`It speaks version ${protocolVersion}, and the runner ${acp.PROTOCOL_VERSION}.`);
    } catch (error) {
      await this.close();
      const cause = patience.aborted ? this.#child.failure(`was silent for ${START_SECONDS} seconds`) : error;
      throw new Error(`The command did not start as an ACP agent. ${messageOf(cause)}`);
    }
  }

  async #takeUp(session: acp.LoadSessionRequest): Promise<boolean> {
    const { loadSession, sessionCapabilities } = await this.ready;
    const method = sessionCapabilities?.resume ? "session/resume" : loadSession && "session/load";
    if (!method) return false;
    const answer = this.#connection.agent.request(method, session).then(
      () => true,
      // Signing in again brings the conversation back, so it must not be replaced.
      (error) =>
        error instanceof acp.RequestError && error.code !== AUTH_REQUIRED ? false : Promise.reject(error),
    );
    return this.#explained(answer);
  }

  async #explained<Answer>(request: Promise<Answer>): Promise<Answer> {
    try {
      return await request;
    } catch (error) {
      // The library has closed the connection, so the program's end would tell only of our own signal.
      if (error instanceof acp.MessageTooLargeError)
        throw this.#child.failure(`sent a message of over ${error.maxMessageBytes} bytes`);
      if (this.isClosed) throw this.#child.failure((await this.#child.ended) ?? "exited");
      if (!(error instanceof acp.RequestError)) throw error;
      const detail = error.data === undefined ? "" : ` ${JSON.stringify(error.data)}`;
      const advice =
        error.code === AUTH_REQUIRED ? " Sign in with the agent's own command on its machine." : "";
      throw new Error(`The ACP agent answered: ${error.message}.${detail}${advice}`);
    }
  }
}
