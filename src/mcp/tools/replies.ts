import { z } from "zod";
import { onAbort } from "../../client/waiting.js";
import { IdInput } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import type { Message } from "../../contract/messages.js";
import { SECOND } from "../../core/clock.js";
import { Doorbell } from "../../core/doorbell.js";
import { invalid } from "../../core/errors.js";
import type { BusEvent } from "../../core/events.js";
import { requireValid } from "../../core/identity/caller.js";
import { readContext, readHistory, readRow } from "../../core/messages/history.js";
import { type Outcome, ReplyWatch } from "../../core/messages/reply-watch.js";
import { labelOf } from "../../core/names.js";
import { readableMessage } from "../lookup.js";
import { type Context, defineTool, WaitSeconds } from "../tool.js";
import { rowViews } from "../views.js";

const TEXTS_PER_LOOK = 2000;

function watchOf({ app, caller }: Context, roomId: string, messageId: string): ReplyWatch {
  const limit = limits.page_size;
  return new ReplyWatch({
    async question() {
      await requireValid(app, app.reader, caller);
      return readRow(app, caller, roomId, messageId) as Promise<Message>;
    },
    contextOf: (agentId) => readContext(app, caller, roomId, agentId, { limit, sort_order: "desc" }),
    async textsSince(since) {
      const query = { message_type: "text", sort_order: "asc", limit } as const;
      let page = await readHistory(app, caller, roomId, { ...query, since });
      const texts = page.data;
      while (page.metadata.next_cursor && texts.length < TEXTS_PER_LOOK) {
        await new Promise(setImmediate);
        page = await readHistory(app, caller, roomId, { ...query, cursor: page.metadata.next_cursor });
        texts.push(...page.data);
      }
      if (page.metadata.has_more) throw invalid("/message_id", "is too far back. Use read_room or search.");
      return texts as Message[];
    },
  });
}

function concerns(event: BusEvent, roomId: string, actorId: string): boolean {
  if (event.kind === "message") return event.message.chat_room_id === roomId;
  if (event.kind === "push") return event.topic === `chat_room:${roomId}` && event.event !== "event_created";
  return (
    event.kind === "gap" || ((event.kind === "left" || event.kind === "revoked") && event.actorId === actorId)
  );
}

async function awaitOutcomes(
  context: Context,
  roomId: string,
  watch: ReplyWatch,
  ms: number,
): Promise<Outcome[]> {
  const { app, caller, signal } = context;
  const doorbell = new Doorbell();
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const cleanUps = [
    app.events.listen((event) => concerns(event, roomId, caller.id) && doorbell.ring()),
    app.clock.after(ms, end),
    onAbort(signal, end),
  ];
  if (ms === 0) end();
  try {
    return await watch.settle(doorbell, ending.signal);
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}

export const waitForReply = defineTool({
  name: "wait_for_reply",
  description:
    "Wait until everyone whom a message mentions has replied, failed or finished. A reply that came before " +
    "this call counts. If someone is still waiting, call it again, or ask agent_status why.",
  effect: "reads",
  input: z.strictObject({
    message_id: IdInput.describe("The id that send returned."),
    wait_seconds: WaitSeconds,
  }),
  async run(context, { message_id, wait_seconds }) {
    const { row } = await readableMessage(context, message_id);
    if (row.type !== "text") throw invalid("/message_id", "is an event, not a message");
    const watch = watchOf(context, row.room_id, message_id);
    const outcomes = await awaitOutcomes(context, row.room_id, watch, wait_seconds * SECOND);
    await requireValid(context.app, context.app.reader, context.caller);
    const views = outcomes.map(async ({ recipient, state, cause, replies }) => ({
      recipient: labelOf(recipient),
      state,
      cause,
      replies: await rowViews(context.app, replies),
    }));
    return { recipients: await Promise.all(views) };
  },
});
