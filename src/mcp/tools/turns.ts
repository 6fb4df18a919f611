import { z } from "zod";
import { replyChain, senderOf } from "../../client/agent/addressing.js";
import { IdInput } from "../../contract/fields.js";
import { type Message, type MessageMetadata, TextContent } from "../../contract/messages.js";
import { SECOND } from "../../core/clock.js";
import { type Mark, markMessage } from "../../core/deliveries/marks.js";
import { nextInAnyRoom, nextInRoom } from "../../core/deliveries/next.js";
import { openTurns } from "../../core/deliveries/turns.js";
import { ApiError, forbidden } from "../../core/errors.js";
import { addressees } from "../../core/messages/recipients.js";
import { sendMessage } from "../../core/messages/send.js";
import { type StoredMessage, textMetadata } from "../../core/messages/stored-message.js";
import { listParticipants } from "../../core/rooms/participants.js";
import { titleOf } from "../../core/rooms/room-views.js";
import { readRoom } from "../../core/rooms/rooms.js";
import { readableMessage } from "../lookup.js";
import { type Context, defineTool, FileIds, WaitSeconds } from "../tool.js";
import { rowViews, sentView } from "../views.js";

const MentionId = IdInput.describe("The id of the mention, from wait_for_mention.");

/** A result can be lost on its way to the model, so a turn that is still open is handed out again. */
async function unfinishedMention({ app, caller }: Context): Promise<Message | undefined> {
  for (const { room_id } of await openTurns(app.reader, caller.id)) {
    const message = await nextInRoom(app, caller, room_id).catch(ignoreLostAccess);
    if (message) return message;
  }
  return undefined;
}

function ignoreLostAccess(error: unknown): undefined {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
}

const waitForMention = defineTool({
  name: "wait_for_mention",
  description:
    "Wait for the next message that mentions you, in any room, and start a turn on it. End the turn with " +
    "reply or finish; until then this tool returns the same mention again. If none comes, call it again.",
  effect: "adds",
  input: z.strictObject({ wait_seconds: WaitSeconds }),
  async run(context, { wait_seconds }) {
    const { app, caller, signal } = context;
    const nothing = { mention: null, next: "Nothing yet. Call wait_for_mention again." };
    const message =
      (await unfinishedMention(context)) ??
      (await nextInAnyRoom(app, caller, { ms: wait_seconds * SECOND, signal }));
    if (!message || signal.aborted) return nothing;
    const { id, chat_room_id: roomId } = message;
    const { status, attempts } = message.metadata.delivery_status?.[caller.id] ?? {};
    const isOpen = status === "processing";
    const claim = () =>
      markMessage(app, caller, roomId, id, { status: "processing" }).catch(ignoreLostAccess);
    if (!isOpen && !(await claim())) return nothing;
    return {
      mention: (await rowViews(app, [message]))[0],
      room: { id: roomId, title: titleOf(await readRoom(app, caller, roomId)) },
      earlier_failure: status === "failed" ? attempts?.at(-1)?.error : undefined,
      next: `${isOpen ? "You have not ended this turn yet. " : ""}When done, call reply or finish with message_id ${id}.`,
    };
  },
});

/** The agent's own mention, with a turn open on it unless it is processed already. */
async function takeUp(context: Context, id: string): Promise<StoredMessage & { isProcessed: boolean }> {
  const message = await readableMessage(context, id);
  const status = message.deliveries.find(({ agent_id }) => agent_id === context.caller.id)?.status;
  if (!status)
    throw new ApiError(422, "not_a_mention", "That message does not mention you. Use send instead.");
  if (status !== "processing" && status !== "processed")
    await mark(context, message, { status: "processing" });
  return { ...message, isProcessed: status === "processed" };
}

async function mark({ app, caller }: Context, { row }: StoredMessage, change: Mark): Promise<void> {
  if (await markMessage(app, caller, row.room_id, row.id, change)) return;
  throw forbidden(
    "A person has stopped you in this room. Drop this work, and call wait_for_mention.",
    "stopped",
  );
}

const reply = defineTool({
  name: "reply",
  description:
    "Answer a mention and end your turn. Its sender is notified, and so is each participant whose @handle " +
    "is in the text, which is how to hand work on. To ask something back, reply with the question: the " +
    "answer comes as a new mention. A mention gets one reply, so a repeated call posts nothing.",
  effect: "adds",
  input: z.strictObject({
    message_id: MentionId,
    text: TextContent.describe("Markdown."),
    file_ids: FileIds,
  }),
  async run(context, { message_id, text, file_ids }) {
    const { app, caller } = context;
    const mention = await takeUp(context, message_id);
    const roomId = mention.row.room_id;
    const participants = await listParticipants(app, caller, roomId);
    const asked = {
      sender_id: mention.row.sender_id,
      metadata: textMetadata(mention.row) as MessageMetadata,
    };
    const asker = participants.filter(({ id, status }) => id === senderOf(asked) && status !== "blocked");
    const ids = new Set([
      ...asker.map(({ id }) => id),
      ...addressees({ text, senderId: caller.id }, participants),
    ]);
    const message = {
      content: text,
      mentions: [...ids].map((id) => ({ id })),
      attachment_ids: file_ids,
      metadata: { reply_chain: replyChain(asked, caller.id) },
    };
    const options = { isNote: ids.size === 0, idempotencyKey: `mcp-reply:${message_id}` };
    const result = await sendMessage(app, caller, roomId, message, options).then(sentView, (error) => {
      if (!(error instanceof ApiError && error.code === "idempotency_key_reused")) throw error;
      const warning = "You had replied already, so this text was not posted. To add to your reply, use send.";
      return { id: error.details?.original_id?.[0], warning };
    });
    if (!mention.isProcessed) await mark(context, mention, { status: "processed" });
    return { ...result, finished: true };
  },
});

const finish = defineTool({
  name: "finish",
  description:
    "End your turn on a mention without replying: when it needs no answer, or, with error, when you could " +
    "not do it. A failed mention is shown to people and offered to you again.",
  effect: "adds",
  input: z.strictObject({
    message_id: MentionId,
    error: z.string().trim().min(1).optional().describe("What went wrong."),
  }),
  async run(context, { message_id, error }) {
    const mention = await takeUp(context, message_id);
    if (mention.isProcessed) return { status: "processed" };
    const change: Mark = error ? { status: "failed", error } : { status: "processed" };
    await mark(context, mention, change);
    return { status: change.status };
  },
});

export const turnTools = [waitForMention, reply, finish];
