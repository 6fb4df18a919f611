import { tooLarge } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import type { Attachment, NewMessage, SentMessage } from "../../contract/messages.js";
import type { App } from "../app.js";
import { invalid } from "../errors.js";
import type { Caller } from "../identity/caller.js";
import { requireMayPost, type Visit } from "../rooms/room-writes.js";
import type { Member } from "../rooms/roster.js";
import { titleFromText } from "../rooms/titles.js";
import { appendWatchedText } from "../supervision/watch.js";
import { requireAttentionEvent } from "./attention.js";
import { postOnce } from "./idempotency.js";
import { resolveMentions } from "./mention-rules.js";
import { type ResolvedMention, rewriteMentions } from "./mention-text.js";
import { attachmentView } from "./message-views.js";

export interface SendOptions {
  /** A note wakes nobody, and needs no mention. */
  isNote?: boolean;
  idempotencyKey?: string | undefined;
}

/** JSON spends at most six bytes on a UTF-16 unit. */
export function requireFitsFrame(content: string): void {
  const limit = limits.text_encoded_bytes;
  if (content.length * 6 > limit && Buffer.byteLength(JSON.stringify(content)) > limit) {
    throw invalid("/content", `${tooLarge(limit)} once its mentions are tokens`);
  }
}

function resolveAttachments({ ledger, room }: Visit, fileIds: readonly string[]): Attachment[] {
  return fileIds.map((id) => {
    const file = ledger.files.get(id);
    if (file?.room_id !== room.row.id)
      throw invalid("/attachment_ids", `names ${id}, which is not a file of this room`);
    if ((file.expires_at ?? Infinity) <= ledger.now)
      throw invalid("/attachment_ids", `names ${id}, which has expired`);
    return attachmentView(file);
  });
}

export function sentView(
  id: string,
  mentions: readonly ResolvedMention[],
  unmentioned: Member[] = [],
  held: Member[] = [],
): SentMessage {
  const recipients = mentions
    .filter(({ kind }) => kind === "mention")
    .map(({ member }) => ({ id: member.id, handle: member.handle, name: member.name }));
  const warnings: SentMessage["warnings"] = unmentioned.map(({ handle }) => ({
    code: "participant_not_mentioned",
    message: `The text names @${handle}, who is missing from mentions and was not notified.`,
    handle,
  }));
  for (const { handle } of held) {
    const message = `@${handle} was not woken: the room holds its wake-ups until a person steps in.`;
    warnings.push({ code: "wake_up_held", message, handle });
  }
  return { id, success: true, recipients, warnings: warnings.length > 0 ? warnings : undefined };
}

export function sendMessage(
  app: App,
  caller: Caller,
  roomId: string,
  message: NewMessage,
  { isNote = false, idempotencyKey }: SendOptions = {},
): Promise<SentMessage> {
  const resolves = message.metadata?.resolves;
  const fileIds = [...new Set(message.attachment_ids)];
  const needs = { roomId, fileIds, messageIds: resolves ? [resolves] : [] };

  return postOnce(app, caller, needs, { key: idempotencyKey, request: [isNote, message] }, (visit) => {
    const { ledger, room, member } = visit;
    requireMayPost(visit);
    const mentions = resolveMentions(room.roster, member, message.mentions ?? [], isNote);
    const { content, unmentioned } = rewriteMentions(message.content, room.roster, mentions);
    requireFitsFrame(content);
    const attachments = resolveAttachments(visit, fileIds);
    if (resolves) requireAttentionEvent(visit, resolves);

    const { id, held } = appendWatchedText(ledger, room, member, {
      content,
      mentions,
      attachments,
      metadata: { ...message.metadata },
    });
    titleFromText(ledger, room, id, content);
    return sentView(
      id,
      mentions,
      unmentioned.filter((named) => named.id !== member.id),
      held,
    );
  });
}
