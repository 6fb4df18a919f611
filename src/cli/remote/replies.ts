import { isOutage } from "../../client/errors.js";
import type { Message, SentMessage } from "../../contract/messages.js";
import { type Outcome, ReplyWatch } from "../../core/messages/reply-watch.js";
import { labelOf } from "../../core/names.js";
import { ExitCode } from "./command.js";
import { following } from "./follow.js";
import { indented } from "./output.js";
import { collect, FULL_PAGES, type Remote } from "./remote.js";
import { fileLine, withText } from "./rows.js";

type Sent = SentMessage & Pick<Message, "chat_room_id">;

const EXPLAIN_EVERY_MS = 5000;

function watchOf(remote: Remote, { id, chat_room_id: chat_id }: Sent): ReplyWatch {
  const { client } = remote;
  return new ReplyWatch({
    question: async () =>
      (await client.request("GET /me/chats/{chat_id}/messages/{id}", { params: { chat_id, id } }))
        .data as Message,
    textsSince: (time) =>
      collect(remote.rowsSince(chat_id, time, { message_type: "text" })) as Promise<Message[]>,
    contextOf: (agentId) =>
      client.request("GET /me/chats/{chat_id}/participants/{id}/context", {
        params: { chat_id, id: agentId },
        query: { ...FULL_PAGES, sort_order: "desc" },
      }),
  });
}

/** The server's sentence on each of these agents. */
async function statusOf({ client }: Remote, id: string, agentIds: string[]): Promise<string> {
  const { data } = await client.request("GET /me/chats/{id}/status", { params: { id }, retries: 0 });
  return data.agents
    .filter(({ agent }) => agentIds.includes(agent.id))
    .map(({ text }) => text)
    .join(" ");
}

/** Outlasts a restart of the server, and meanwhile says each new reason for the wait. */
async function awaitOutcomes(remote: Remote, sent: Sent, seconds: number): Promise<Outcome[]> {
  const watch = watchOf(remote, sent);
  const agentIds = sent.recipients.map(({ id }) => id);
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  let lastSaid: string | undefined;
  const explain = setInterval(async () => {
    const status = await statusOf(remote, sent.chat_room_id, agentIds).catch(
      () => "The server does not answer.",
    );
    if (status !== lastSaid) remote.output.remark(`Waiting. ${status}`);
    lastSaid = status;
  }, EXPLAIN_EVERY_MS);
  return following(remote, sent.chat_room_id, async (doorbell) => {
    for (;;) {
      try {
        return await watch.settle(doorbell, deadline);
      } catch (error) {
        if (!isOutage(error) || deadline.aborted) throw error;
        await doorbell.next(deadline);
      }
    }
  }).finally(() => clearInterval(explain));
}

const exitCodes = { failed: ExitCode.AgentStuck, waiting: ExitCode.TimedOut, no_reply: ExitCode.NoReply };

/** Prints the replies to a message, and sets the exit code by the worst outcome. */
export async function printReplies(
  remote: Remote,
  sent: Sent,
  myHandle: string,
  seconds: number,
): Promise<void> {
  const { output } = remote;
  const outcomes = await awaitOutcomes(remote, sent, seconds);
  // The server puts the asker's handle in front of a reply that does not have it.
  const bare = (text: string): string =>
    text.startsWith(`@${myHandle} `) ? text.slice(myHandle.length + 2) : text;
  const recipients = await Promise.all(
    outcomes.map(async ({ recipient, state, cause, replies }) => {
      const status =
        state === "waiting" && !cause && (await statusOf(remote, sent.chat_room_id, [recipient.id]));
      const lateness = `No reply from ${labelOf(recipient)} in ${seconds} s. ${cause ?? status}`.trimEnd();
      return {
        id: recipient.id,
        handle: recipient.handle,
        state,
        cause: state === "waiting" ? lateness : cause,
        replies: replies.map(withText).map((reply) => ({ ...reply, text: bare(reply.text) })),
      };
    }),
  );
  const texts = recipients
    .filter(({ replies }) => replies.length > 0)
    .map(({ handle, replies }) => {
      const text = replies.map((reply) => reply.text).join("\n\n");
      return recipients.length > 1 ? `@${handle}\n${indented(text)}` : text;
    });
  output.result({ id: sent.id, chat_room_id: sent.chat_room_id, recipients }, texts.join("\n"));
  for (const { cause, replies } of recipients) {
    if (cause) output.remark(cause);
    for (const file of replies.flatMap(({ attachments }) => attachments)) output.remark(fileLine(file));
  }
  const worst = Object.entries(exitCodes).find(([state]) =>
    outcomes.some((outcome) => outcome.state === state),
  );
  process.exitCode = worst?.[1];
}
