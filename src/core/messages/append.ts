import type { JsonObject } from "../../contract/fields.js";
import type { Attachment, Delegation, EventType, MessageType } from "../../contract/messages.js";
import type { MessageRow } from "../../store/tables/rooms.js";
import { iso } from "../clock.js";
import { newDelivery } from "../deliveries/delivery-state.js";
import { pushEvent } from "../events.js";
import type { ActorName } from "../identity/actors.js";
import { newId } from "../ids.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import type { Member } from "../rooms/roster.js";
import { nextSeq } from "../rooms/sequence.js";
import type { ResolvedMention } from "./mention-text.js";
import { eventView, messageView } from "./message-views.js";
import type { TextMetadata } from "./stored-message.js";

function appendRow(
  ledger: Ledger,
  room: OpenRoom,
  sender: ActorName,
  type: MessageType,
  content: string,
): MessageRow {
  const row: MessageRow = {
    id: newId(),
    room_id: room.row.id,
    seq: nextSeq(ledger.app, room.row),
    type,
    sender_id: sender.id,
    sender_type: sender.type,
    thread_id: null,
    edited_at: null,
    pinned_at: null,
    attachments: null,
    metadata: "{}",
    content,
  };
  if (type !== "participant" && type !== "system") room.row.last_message_at = ledger.now;
  ledger.changedRooms.add(room.row);
  ledger.newMessages.push(row);
  return row;
}

export interface EventDraft {
  type: EventType;
  content: string;
  metadata?: JsonObject | null | undefined;
  threadId?: string | null | undefined;
}

/** Adds an event that has passed its checks to the room, and tells the people in it. */
export function appendEvent(
  ledger: Ledger,
  room: OpenRoom,
  sender: ActorName,
  draft: EventDraft,
): MessageRow {
  const row = appendRow(ledger, room, sender, draft.type, draft.content);
  row.thread_id = draft.threadId ?? null;
  if (draft.metadata) row.metadata = JSON.stringify(draft.metadata);
  ledger.publish(
    pushEvent("chat_room", row.room_id, "event_created", { users: eventView(row, { get: () => sender }) }),
  );
  return row;
}

export interface TextDraft {
  /** With its mentions already turned into tokens. */
  content: string;
  mentions: readonly ResolvedMention[];
  attachments?: readonly Attachment[];
  metadata?: TextMetadata;
  /** Agents whose delivery waits for a person's release. */
  held?: ReadonlySet<string>;
}

export function agentsWokenBy(mentions: readonly ResolvedMention[]): Member[] {
  return mentions
    .filter(({ kind, member }) => kind === "mention" && member.type === "Agent")
    .map(({ member }) => member);
}

/** Says on whose behalf a message comes, when it wakes an agent that belongs to someone else. */
function mintDelegation(
  ledger: Ledger,
  row: MessageRow,
  sender: Member,
  agents: Member[],
): Delegation | undefined {
  const uuid = sender.owner_id ?? sender.id;
  if (agents.every((agent) => agent.owner_id === uuid)) return undefined;
  const originator = {
    uuid,
    handle: sender.handle.split("/")[0] as string,
    display_name: sender.owner_name ?? sender.name,
  };
  return { version: 1, originator, message_id: row.id, minted_at: iso(ledger.now), hop: null };
}

/** Adds a message that has passed its checks to the room, and to the queue of each agent that it mentions. */
export function appendText(ledger: Ledger, room: OpenRoom, sender: ActorName, draft: TextDraft): MessageRow {
  const row = appendRow(ledger, room, sender, "text", draft.content);
  const agents = agentsWokenBy(draft.mentions);
  const member = room.roster.get(sender.id);
  row.metadata = JSON.stringify({
    mentions: draft.mentions.map(({ member, kind }) => ({ id: member.id, kind })),
    status: "sent",
    delegation: member && mintDelegation(ledger, row, member, agents),
    ...draft.metadata,
  } satisfies TextMetadata);
  if (draft.attachments?.length) {
    row.attachments = JSON.stringify(draft.attachments);
    ledger.newAttachments.push(...draft.attachments.map(({ id }) => ({ message_id: row.id, file_id: id })));
  }

  const isHeld = (agent: Member): boolean => draft.held?.has(agent.id) ?? false;
  const deliveries = agents.map((agent) => newDelivery(row, agent.id, isHeld(agent), ledger.now));
  ledger.newDeliveries.push(...deliveries);
  const stored = { row, deliveries };
  if (member && deliveries.length > 0) ledger.retained?.messages.set(row.id, stored);
  // An owner may answer their agent's question from outside the room.
  const names = member ? room.roster : { get: (id: string) => room.roster.get(id) ?? sender };
  ledger.publish({
    kind: "message",
    seq: row.seq,
    message: messageView(ledger.app, stored, names),
    wakes: agents.filter((agent) => agent.stopped_at === null && !isHeld(agent)).map(({ id }) => id),
  });
  return row;
}
