import { create } from "zustand";
import type { NewMessage } from "#contract/messages";
import { client } from "../../data/client";
import { explain } from "../../data/errors";
import { randomKey } from "../../ui/random-key";
import { changeDraft, type Draft, type Outgoing, useUnsent } from "./drafts";

type Progress = { isSending: true } | { isSending: false; problem: string };

/** By key. A message that an earlier page load left behind has no entry. */
export const useProgress = create<Record<string, Progress | undefined>>(() => ({}));

/** Messages leave one at a time, so that they arrive in the order in which they were written. */
let queue = Promise.resolve();

export function discard({ key }: Outgoing): void {
  useUnsent.setState(({ outbox }) => ({ outbox: outbox.filter((other) => other.key !== key) }));
  useProgress.setState(({ [key]: _gone, ...others }) => others, true);
}

export function transmit(outgoing: Outgoing): void {
  const { key, roomId, message } = outgoing;
  const route = message.mentions?.length
    ? "POST /me/chats/{chat_id}/messages"
    : "POST /me/chats/{chat_id}/notes";
  useProgress.setState({ [key]: { isSending: true } });
  queue = queue
    .then(() =>
      client.request(route, { params: { chat_id: roomId }, body: { message }, idempotencyKey: key }),
    )
    .then(
      () => discard(outgoing),
      (error) => useProgress.setState({ [key]: { isSending: false, problem: explain(error) } }),
    );
}

export function send(roomId: string, draft: Draft, message: NewMessage): void {
  const outgoing = { key: randomKey(), roomId, draft, message };
  useUnsent.setState(({ outbox, drafts: { [roomId]: _sent, ...drafts } }) => ({
    drafts,
    outbox: [...outbox, outgoing],
  }));
  transmit(outgoing);
}

/** Puts a message back in the composer, ahead of whatever has been typed since. */
export function takeBack(outgoing: Outgoing): void {
  const { draft } = outgoing;
  changeDraft(outgoing.roomId, (since) => ({
    text: [draft.text, since.text].filter(Boolean).join("\n"),
    files: [...draft.files, ...since.files],
    answering: since.answering ?? draft.answering,
  }));
  discard(outgoing);
}
