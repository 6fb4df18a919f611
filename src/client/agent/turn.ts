import type { Message } from "../../contract/messages.js";
import { ApiError, BandstandError } from "../errors.js";
import { onAbort, unlessAborted } from "../waiting.js";
import type { ActivitySignal } from "./activity.js";
import { findParticipant, idsNamedIn, replyChain, senderOf } from "./addressing.js";
import { Outbox } from "./outbox.js";
import { Question } from "./question.js";
import { readable, readHistory } from "./reading.js";
import { earlierPost, type RoomApi } from "./room-api.js";
import type { Slots } from "./slots.js";
import type { Answer, AskOptions, Posted, ReplyOptions, Turn } from "./types.js";

export interface TurnSetting {
  /** Its signal is the turn's. */
  room: RoomApi;
  message: Message;
  attempt: number;
  activity: ActivitySignal;
  slots: Slots;
  /** Resolves when a mention next arrives in the room. */
  news(): Promise<void>;
}

export function startTurn({ room, message, attempt, activity, slots, news }: TurnSetting): {
  turn: Turn;
  outbox: Outbox;
} {
  const chain = replyChain(message, room.me.id);
  const counts = { reply: 0, note: 0, event: 0, ask: 0 };
  /** The same in each run of the turn, whatever the words, so that a rerun posts nothing twice. */
  const nextKey = (kind: keyof typeof counts): string => `${message.id}:${kind}:${++counts[kind]}`;
  const outbox = new Outbox();
  let asking: Promise<unknown> = Promise.resolve();

  /** Those who asked may have left since, and the result is still worth posting. */
  const isAsker = (name: string): boolean => name === senderOf(message) || chain.includes(name);

  async function lookUp(to: readonly string[], content: string): Promise<string[]> {
    const participants = await room.participants();
    const addressed = to.flatMap((name) => {
      const participant = findParticipant(participants, name);
      if (participant || isAsker(name)) return participant ?? [];
      throw new BandstandError(`${name} is not in this room.`);
    });
    return [...addressed.map(({ id }) => id), ...idsNamedIn(content, participants)];
  }

  async function sendText(
    kind: "reply" | "note",
    key: string,
    content: string,
    options: ReplyOptions,
  ): Promise<string> {
    const to = kind === "note" ? [] : (options.to ?? [senderOf(message)]);
    const attachment_ids: string[] = [];
    for (const file of options.files ?? []) attachment_ids.push(await room.upload(file));
    function post(ids: readonly string[]): Promise<string> {
      const mentions = [...new Set(ids)].filter((id) => id !== room.me.id).map((id) => ({ id }));
      const text = { content, mentions, attachment_ids, metadata: { reply_chain: chain } };
      return room
        .postText(text, kind === "reply" && mentions.length > 0, key)
        .catch((error) => earlierPost(error) ?? Promise.reject(error));
    }
    // The usual reply names only whoever asked, and needs no list of the room unless they have left.
    const needsList = content.includes("@") || !to.every(isAsker);
    return post(needsList ? await lookUp(to, content) : to).catch(async (error) => {
      if (!(error instanceof ApiError && error.code === "mentioned_participant_not_in_room")) throw error;
      return post(await lookUp(to, content));
    });
  }

  function postText(kind: "reply" | "note", content: string, options: ReplyOptions = {}): Promise<Posted> {
    const key = nextKey(kind);
    return outbox.post(() => sendText(kind, key, content, options));
  }

  async function ask(key: string, content: string, options: AskOptions): Promise<Answer> {
    const waiting = new AbortController();
    const { signal } = waiting;
    const listeners = [room.signal, options.signal].map((each) =>
      onAbort(each, () => waiting.abort(each?.reason)),
    );
    try {
      await outbox.settled;
      const nextNews = (): Promise<void> => unlessAborted(news(), signal);
      const asked = { room: room.until(signal), mention: message, attempt, key, news: nextNews };
      const answer = await slots.lend(new Question(asked, content, options).answer());
      return { ...answer, ...readable(room, answer.message) };
    } finally {
      for (const stopListening of listeners) stopListening();
    }
  }

  const turn: Turn = {
    ...readable(room, message),
    roomId: room.id,
    attempt,
    signal: room.signal,
    me: room.me,
    client: room.client,
    requester: chain.at(-2),
    reply: (text, options) => postText("reply", text, options),
    note: (text, options) => postText("note", text, options),
    event(message_type, content, metadata) {
      // Events record work, and a rerun does its work again.
      const key = `${nextKey("event")}:${attempt}`;
      return outbox.post(() => room.postEvent({ message_type, content, metadata }, key));
    },
    ask(question, options = {}) {
      const key = nextKey("ask");
      // One at a time, or a plain "yes" would answer them all.
      const answer = asking.then(() => ask(key, question, options));
      asking = answer.catch(() => {});
      return answer;
    },
    history: (limit = 50) => readHistory(room, message, limit),
    participants: () => room.participants(),
    setActivity: (detail) => activity.set(detail),
  };
  return { turn, outbox };
}
