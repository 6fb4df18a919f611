import type { Attempt, HistoryRow, Mention, Message } from "../../contract/messages.js";
import type { Doorbell } from "../doorbell.js";
import { labelOf } from "../names.js";

// The command line uses this file too, so it must import nothing that is slow to load.

/** Reads one room, over whichever transport. */
export interface ReplySource {
  /** The message that awaits replies, with its delivery state as it is now. */
  question(): Promise<Message>;
  /** All text after this time, oldest first. */
  textsSince(time: string): Promise<Message[]>;
  /** The latest page of what an agent sees of the room. */
  contextOf(agentId: string): Promise<{ data: HistoryRow[]; metadata: { has_more: boolean } }>;
}

export interface Outcome {
  recipient: Mention;
  /** `no_reply`: it finished its turn and wrote nothing. */
  state: "waiting" | "replied" | "no_reply" | "failed";
  /** Why there is no reply, where that is known. */
  cause?: string;
  replies: Message[];
}

const WITHHELD = {
  held: "is not being woken: the room's loop guard or budget holds the message",
  parked: "failed too often, and the message is parked",
  skipped: "will not get the message: someone skipped it",
};

const mentionedBy = ({ metadata }: Message): string[] =>
  (metadata.mentions ?? []).filter(({ kind }) => kind === "mention").map(({ id }) => id);

/** Attempts are timed to the millisecond, and messages to the microsecond. */
const timeOf = (time: string): number => Date.parse(time);

function wasWrittenIn(attempts: Attempt[], { inserted_at }: HistoryRow): boolean {
  const time = timeOf(inserted_at);
  return attempts.some(
    ({ started_at, completed_at }) =>
      time >= timeOf(started_at) && (!completed_at || time <= timeOf(completed_at)),
  );
}

/**
 * Follows the replies to one message. It reads from the store, so a reply cannot come too early, and it
 * goes by each agent's attempts, so an answer to an earlier mention is not taken for the reply.
 */
export class ReplyWatch {
  readonly #source: ReplySource;
  #texts: Message[] = [];

  constructor(source: ReplySource) {
    this.#source = source;
  }

  /** Looks again at each ring. Resolves once nobody is awaited or, as things then stand, on an abort. */
  async settle(doorbell: Doorbell, signal: AbortSignal): Promise<Outcome[]> {
    for (;;) {
      const outcomes = await this.#look();
      if (signal.aborted || outcomes.every(({ state }) => state !== "waiting")) return outcomes;
      await doorbell.next(signal);
    }
  }

  async #look(): Promise<Outcome[]> {
    // In this order, a turn that is seen to have ended has all its text in view.
    const question = await this.#source.question();
    const since = (this.#texts.at(-1) ?? question).inserted_at;
    this.#texts = this.#texts.concat(await this.#source.textsSince(since));
    const recipients = (question.metadata.mentions ?? []).filter(({ kind }) => kind === "mention");
    return Promise.all(recipients.map((recipient) => this.#outcomeFor(question, recipient)));
  }

  async #outcomeFor(question: Message, recipient: Mention): Promise<Outcome> {
    const outcome = (state: Outcome["state"], cause?: string, replies: Message[] = []): Outcome => ({
      recipient,
      state,
      cause: cause && `${labelOf(recipient)} ${cause}`,
      replies,
    });
    const isToAsker = (text: Message): boolean => mentionedBy(text).includes(question.sender_id);
    const own = this.#texts.filter(({ sender_id }) => sender_id === recipient.id);
    const { status, attempts = [] } = question.metadata.delivery_status?.[recipient.id] ?? {};
    const withheld = question.metadata.withheld?.[recipient.id];

    if (status === "failed") return outcome("failed", `failed: ${attempts.at(-1)?.error}`);
    if (withheld) return outcome("failed", WITHHELD[withheld]);
    if (attempts.length === 0) {
      const reply = own.find(isToAsker);
      const counts = reply && (recipient.type === "user" || (await this.#neverMarks(recipient.id)));
      return counts ? outcome("replied", undefined, [reply]) : outcome("waiting");
    }
    if (status !== "processed") return outcome("waiting");

    const turn = own.filter((text) => wasWrittenIn(attempts, text));
    if (turn.length === 0) {
      const { data } = await this.#source.contextOf(recipient.id);
      const hasAsked = data.some((row) => row.message_type === "attention" && wasWrittenIn(attempts, row));
      return outcome(
        "no_reply",
        hasAsked ? "asked a question, which is in the inbox" : "finished without replying",
      );
    }
    const isHandoff = !turn.some(isToAsker) && turn.some((text) => mentionedBy(text).length > 0);
    if (!isHandoff)
      return outcome(
        "replied",
        undefined,
        turn.filter((text) => isToAsker(text) || mentionedBy(text).length === 0),
      );
    const reply = this.#afterHandoff(turn[0] as Message).find(isToAsker);
    return reply ? outcome("replied", undefined, [reply]) : outcome("waiting", "handed the work on");
  }

  /** What the sender of a handoff wrote from then on, and so did each whom the work was passed to. */
  #afterHandoff(handoff: Message): Message[] {
    const involved = new Set([handoff.sender_id]);
    return this.#texts.slice(this.#texts.indexOf(handoff)).filter((text) => {
      if (!involved.has(text.sender_id)) return false;
      for (const id of mentionedBy(text)) involved.add(id);
      return true;
    });
  }

  /** A simple client may answer and mark nothing. Any other would be answering an earlier mention. */
  async #neverMarks(agentId: string): Promise<boolean> {
    const { data, metadata } = await this.#source.contextOf(agentId);
    const wasMarked = (row: HistoryRow): boolean =>
      row.message_type === "text" && Boolean(row.metadata.delivery_status?.[agentId]?.attempts.length);
    return !metadata.has_more && !data.some(wasMarked);
  }
}
