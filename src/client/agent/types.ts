import type { ActivityDetail } from "../../contract/executions.js";
import type { ActorType, JsonObject } from "../../contract/fields.js";
import type { AgentIdentity } from "../../contract/identity.js";
import type { Attachment, Message, NewEvent } from "../../contract/messages.js";
import type { Participant } from "../../contract/rooms.js";
import type { Client } from "../client.js";

export interface ReceivedFile extends Attachment {
  /** Resolves to a `Response` whose body is the file. */
  download(): Promise<Response>;
}

export interface OutgoingFile {
  name: string;
  data: string | Uint8Array | Blob;
}

export interface ReadableMessage {
  /** The content with tokens as `@handle`, and without the mentions that open it, up to this agent's own. */
  text: string;
  sender: { id: string; name: string; type: ActorType };
  attachments: ReceivedFile[];
  /** As the server sent it. */
  message: Message;
}

export interface NoteOptions {
  files?: readonly OutgoingFile[];
}

export interface ReplyOptions extends NoteOptions {
  /** Ids or handles to mention in place of the sender. */
  to?: readonly string[];
}

export interface AskOptions {
  /** The id of the only participant whose answer counts. */
  from?: string;
  /** The expected answers. A mention that does not name the question answers it only with one of these. */
  choices?: readonly string[];
  kind?: "question" | "review";
  /** Added to the attention event's metadata. */
  metadata?: JsonObject;
  /** Withdraws the question, as in `AbortSignal.timeout(60_000)`. */
  signal?: AbortSignal;
}

export interface Answer extends ReadableMessage {
  /** The entry of `choices` that the text is, whatever its letter case and final punctuation. */
  choice: string | undefined;
}

export interface Posted {
  id: string;
}

/** One mention, and the means to answer it. Calls wait while the server is away, and throw once `signal` aborts. */
export interface Turn extends ReadableMessage {
  roomId: string;
  /** 1 at first, and higher after a failure, a stop or a crash. */
  attempt: number;
  /** Aborts with a `TurnAbortedError`. */
  signal: AbortSignal;
  me: AgentIdentity;
  client: Client;
  /**
   * The id of whoever waits for this turn's result. That is the sender, unless the message answers work that
   * this agent handed on: then it is whoever asked this agent, if anyone did.
   */
  requester: string | undefined;
  /** Mentions the sender, and each participant whose `@handle` is in the text. A rerun does not post it again. */
  reply(text: string, options?: ReplyOptions): Promise<Posted>;
  /** Posts text that wakes nobody. A rerun does not post it again. */
  note(text: string, options?: NoteOptions): Promise<Posted>;
  event(type: NewEvent["message_type"], content: string, metadata?: JsonObject): Promise<Posted>;
  /** Puts a question in people's inbox, and resolves to the answer, which is not a turn of its own. */
  ask(question: string, options?: AskOptions): Promise<Answer>;
  /** The latest text that this agent may read in the room, oldest first, without mentions that still wait. */
  history(limit?: number): Promise<ReadableMessage[]>;
  participants(): Promise<Participant[]>;
  /** Shows people what the agent is busy with, as in `{ kind: "tool_call", name: "search" }`. */
  setActivity(activity: ActivityDetail | undefined): void;
}

/** A string that it returns is sent as a reply. If it throws, the mention is marked failed. */
export type Handler = (turn: Turn) => unknown;
