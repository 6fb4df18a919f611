import { z } from "zod";
import { IdInput } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { type HistoryRow, NewEvent, TextContent } from "../../contract/messages.js";
import { invalid } from "../../core/errors.js";
import { readContext, readHistory } from "../../core/messages/history.js";
import { presentRows } from "../../core/messages/message-views.js";
import { postEvent } from "../../core/messages/post-event.js";
import { addressees, recipientsOf } from "../../core/messages/recipients.js";
import { sendMessage } from "../../core/messages/send.js";
import { listParticipants } from "../../core/rooms/participants.js";
import { readableMessage, roomIdOf } from "../lookup.js";
import { ActorName, type Context, Cursor, defineTool, FileIds, Offset, RoomName } from "../tool.js";
import { listViews, nextCursor, partView, sentView } from "../views.js";

const Post = z.strictObject({
  room: RoomName,
  text: TextContent.describe("Markdown. Each participant whose @handle is in it is woken."),
  to: z.array(ActorName).max(limits.mentions_per_message).optional().describe("Wake exactly these instead."),
  file_ids: FileIds,
});

async function postText(context: Context, post: z.output<typeof Post>, isNote: boolean): Promise<object> {
  const { app, caller } = context;
  const roomId = await roomIdOf(context, post.room);
  const draft = { text: post.text, to: post.to, senderId: caller.id };
  const ids = (isNote ? addressees : recipientsOf)(draft, await listParticipants(app, caller, roomId));
  const message = { content: post.text, mentions: ids.map((id) => ({ id })), attachment_ids: post.file_ids };
  return sentView(await sendMessage(app, caller, roomId, message, { isNote }));
}

export const sendAsPerson = defineTool({
  name: "send",
  description:
    "Send a message to a room. Agents see only the messages that mention them, so say all they need.",
  effect: "adds",
  input: Post.extend({
    kind: z.enum(["message", "note"]).default("message").describe("A note wakes nobody."),
  }),
  run: (context, post) => postText(context, post, post.kind === "note"),
});

export const sendAsAgent = defineTool({
  name: "send",
  description:
    "Post to a room without ending your turn; to answer a mention, use reply. Other agents see only the " +
    "messages that mention them, so say all they need.",
  effect: "adds",
  input: Post.extend({
    kind: z
      .enum(["message", "note", "thought", "question"])
      .default("message")
      .describe(
        "A note wakes nobody. A thought shows people your progress. A question goes to people's inbox; " +
          "end your turn after it, and the answer comes as a mention.",
      ),
  }),
  async run(context, { kind, ...post }) {
    if (kind === "message" || kind === "note") return postText(context, post, kind === "note");
    if (post.to?.length || post.file_ids?.length)
      throw invalid("/kind", `"${kind}" takes neither to nor file_ids`);
    const event =
      kind === "thought"
        ? { message_type: kind, content: post.text }
        : { message_type: "attention" as const, content: post.text, metadata: { kind, blocking: true } };
    const [problem] = NewEvent.shape.content.safeParse(post.text).error?.issues ?? [];
    if (problem) throw invalid("/text", problem.message);
    const { id } = await postEvent(context.app, context.caller, await roomIdOf(context, post.room), event);
    return { id };
  },
});

export const readRoom = defineTool({
  name: "read_room",
  description:
    "Read a room's latest messages, oldest first; next_cursor leads to earlier ones. An agent sees what it " +
    "sent, what mentions it and what is pinned, or all text if the room's transcript is open. With " +
    "message_id, reads one message that came shortened, in parts if it is very long.",
  effect: "reads",
  input: z.strictObject({
    room: RoomName.optional(),
    message_id: IdInput.optional(),
    limit: z.number().int().min(1).max(limits.page_size).default(20),
    events: z.boolean().default(false).describe("For a person: also tool calls, thoughts and other events."),
    cursor: Cursor,
    offset: Offset,
  }),
  async run(context, { room, message_id, events, offset, ...page }) {
    const { app, caller } = context;
    if (message_id) {
      const [row] = await presentRows(app, app.reader, [await readableMessage(context, message_id)]);
      return partView(app, row as HistoryRow, offset);
    }
    if (!room) throw invalid("/room", "is required, unless message_id is given");
    const roomId = await roomIdOf(context, room);
    const { data, metadata } = await (caller.type === "Agent"
      ? readContext(app, caller, roomId, caller.id, { ...page, sort_order: "desc" })
      : readHistory(app, caller, roomId, { ...page, message_type: events ? undefined : "text" }));
    return { messages: await listViews(app, data.toReversed()), ...nextCursor(metadata) };
  },
});
