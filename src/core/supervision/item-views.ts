import { sql } from "kysely";
import type { ActorRef, InboxItem, StallCause } from "../../contract/inbox.js";
import { MENTION_TOKEN } from "../../contract/mention-scan.js";
import type { Session } from "../../store/engine.js";
import type { InboxItemRow } from "../../store/tables/supervision.js";
import { iso } from "../clock.js";
import { byId } from "../collections.js";
import { type ActorName, loadNames } from "../identity/actors.js";
import { titleOf } from "../rooms/room-views.js";
import { clip } from "../text.js";
import { budgetSentence, loopSentence, stallSentences } from "./wording.js";
import { FRUITLESS_ATTEMPTS } from "./workload.js";

const EXCERPT_CHARACTERS = 500;
/** Leaves room for the mention tokens, which shrink to names. */
const READ_CHARACTERS = 4 * EXCERPT_CHARACTERS;

type Names = ReadonlyMap<string, ActorName>;
interface Opening {
  id: string;
  sender_id: string;
  start: string;
}

export function actorRef(actor: ActorName): ActorRef {
  return { id: actor.id, type: actor.type, name: actor.name, handle: actor.handle };
}

/** Only agents are ever deleted. */
export function refTo(names: Names, id: string): ActorRef {
  return actorRef(names.get(id) ?? { id, type: "Agent", name: "A deleted agent", handle: null });
}

function sentenceFor(row: InboxItemRow, agent: string, sender: string): string {
  if (row.kind === "stalled") return stallSentences[row.cause as StallCause](agent, sender);
  const { attention_kind, parked, attempt_count } = JSON.parse(row.details);
  if (row.kind === "failed") {
    if (parked) return `${agent} kept failing on a message from ${sender}, which is now parked.`;
    return attempt_count >= FRUITLESS_ATTEMPTS
      ? `${agent} has tried a message from ${sender} ${attempt_count} times without finishing it.`
      : `${agent} failed on a message from ${sender} and has not tried again.`;
  }
  if (attention_kind === "question") return `${agent} has a question.`;
  if (attention_kind === "review") return `${agent} asks for a review.`;
  return `${agent} is blocked on ${attention_kind === "failure" ? "a failure" : "an assumption"}.`;
}

function fieldsOfKind(row: InboxItemRow, message: Opening | undefined, names: Names): object {
  const details = JSON.parse(row.details);
  if (row.kind === "budget") return { ...details, text: budgetSentence(details) };
  if (row.kind === "loop") {
    const agents = readersOf(row).map((id) => refTo(names, id));
    return { agents, text: loopSentence(agents) };
  }
  const agent = refTo(names, row.agent_id as string);
  const sender = message ? refTo(names, message.sender_id) : null;
  const readable = message?.start.replace(MENTION_TOKEN, (_, id) => `@${names.get(id)?.name ?? "Unknown"}`);
  return {
    ...details,
    ...(row.cause && { cause: row.cause }),
    agent,
    message_id: row.message_id,
    sender,
    excerpt: clip(readable ?? "", EXCERPT_CHARACTERS),
    text: sentenceFor(row, agent.name, sender?.name ?? "someone"),
  };
}

const readersOf = (row: InboxItemRow): string[] => JSON.parse(row.readers) ?? [];

/** Text is read from its message each time, so that editing or deleting it leaves no copy in an inbox. */
export async function presentItems(session: Session, rows: readonly InboxItemRow[]): Promise<InboxItem[]> {
  if (rows.length === 0) return [];
  const { db, dialect } = session;
  const messageIds = rows.flatMap((row) => row.message_id ?? []);
  const roomIds = [...new Set(rows.map((row) => row.room_id))];
  const [openings, rooms] = await Promise.all([
    db
      .selectFrom("messages")
      .select(["id", "sender_id", "type", "metadata"])
      .select(sql<string>`substr(content, 1, ${sql.lit(READ_CHARACTERS)})`.as("start"))
      .where(dialect.oneOf("id", messageIds))
      .execute(),
    db.selectFrom("rooms").select(["id", "title"]).where(dialect.oneOf("id", roomIds)).execute(),
  ]);
  const mentioned = openings.flatMap(({ type, metadata }): { id: string }[] =>
    type === "text" ? (JSON.parse(metadata).mentions ?? []) : [],
  );
  const names = await loadNames(session, [
    ...rows.flatMap(readersOf),
    ...openings.map(({ sender_id }) => sender_id),
    ...mentioned.map(({ id }) => id),
  ]);
  const [messages, titles] = [byId(openings), byId(rooms)];
  return rows.map(
    (row) =>
      ({
        id: row.id,
        kind: row.kind,
        chat_room_id: row.room_id,
        room_title: titleOf(titles.get(row.room_id) ?? { title: null }),
        ...fieldsOfKind(row, messages.get(row.message_id as string), names),
        since: iso(row.since),
        inserted_at: iso(row.inserted_at),
      }) as InboxItem,
  );
}
