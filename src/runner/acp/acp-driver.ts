import type { Implementation, StopReason } from "@agentclientprotocol/sdk";
import { onAbort, unlessAborted } from "../../client/waiting.js";
import type { Program } from "../child.js";
import type { Driver, Job, Result } from "../driver.js";
import { AcpConnection, type PromptListener, type SessionStore } from "./connection.js";
import { askOwner } from "./permission.js";
import { promptFor } from "./prompt.js";
import { Transcript } from "./transcript.js";

const CANCEL_GRACE_MS = 4000;

/** Trying again would end the same way, so these are said in the reply. */
const earlyEnds: Partial<Record<StopReason, string>> = {
  max_tokens: "[The agent stopped at its limit of tokens.]",
  max_turn_requests: "[The agent stopped at its limit of steps for one turn.]",
  refusal: "[The agent declined to go on.]",
  cancelled: "[The agent gave the turn up.]",
};

function listenerFor({ turn, deadline }: Job, transcript: Transcript): PromptListener {
  return {
    onUpdate: (update) => transcript.add(update),
    async onPermission({ toolCall, options }, withdrawn) {
      const asking = askOwner(turn, transcript.track(toolCall), options, withdrawn);
      // The protocol wants this answer to every request that is open when a turn is cancelled.
      return deadline
        .pausedFor(unlessAborted(asking, deadline.signal))
        .catch(() => ({ outcome: "cancelled" }));
    },
  };
}

/** Has one ACP agent do the turns of all rooms, and starts it again after it has died. */
export class AcpDriver implements Driver {
  #connection: AcpConnection;

  constructor(
    readonly program: Program,
    readonly sessions: SessionStore,
    readonly clientInfo: Implementation,
  ) {
    this.#connection = new AcpConnection(program, clientInfo);
  }

  /** Rejects if the program is no ACP agent. */
  async start(): Promise<void> {
    await this.#connection.ready;
  }

  async work(job: Job): Promise<Result> {
    const { turn, deadline } = job;
    const { signal } = deadline;
    // As a prompt, a bare "yes" could be taken as leave to do anything.
    if (turn.message.metadata.resolves) return { text: "That request is no longer open, so I did nothing." };
    if (this.#connection.isClosed) this.#connection = new AcpConnection(this.program, this.clientInfo);
    const connection = this.#connection;
    const { promptCapabilities } = await unlessAborted(connection.ready, signal);
    const prompt = await promptFor(job, promptCapabilities);
    const onForgotten = (): void =>
      void turn.event(
        "task",
        "The agent could not take up its earlier conversation here, and starts a new one.",
      );
    const sessionId = await unlessAborted(
      connection.sessionFor(turn.roomId, this.sessions, onForgotten),
      signal,
    );

    const transcript = new Transcript(turn);
    const prompting = connection.prompt({ sessionId, prompt }, listenerFor(job, transcript));
    let insisting: NodeJS.Timeout | undefined;
    const stopListening = onAbort(signal, () => {
      connection.cancel(sessionId);
      insisting = setTimeout(() => void connection.close(), CANCEL_GRACE_MS);
    });
    const [outcome] = await Promise.allSettled([prompting]);
    stopListening();
    clearTimeout(insisting);
    const { text, files } = transcript.finish();
    signal.throwIfAborted();
    if (outcome.status === "rejected") throw outcome.reason;
    return { text: [text, earlyEnds[outcome.value]].filter(Boolean).join("\n\n"), files };
  }

  close(): Promise<void> {
    return this.#connection.close();
  }
}
