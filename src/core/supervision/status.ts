import { setImmediate as nextTurn } from "node:timers/promises";
import type { ListMetadata, ListQuery } from "../../contract/envelopes.js";
import type { AgentState, AgentStatus, AgentTotals, RoomSupervision } from "../../contract/status.js";
import type { Session } from "../../store/engine.js";
import type { ParticipantRow, RoomRow } from "../../store/tables/rooms.js";
import type { TokenUsageRow } from "../../store/tables/supervision.js";
import type { App } from "../app.js";
import { iso, isoFromMicros } from "../clock.js";
import { loadNames } from "../identity/actors.js";
import { requireOwnAgent } from "../identity/agents.js";
import type { Caller } from "../identity/caller.js";
import { onlineAmong } from "../identity/presence.js";
import { type Page, paginate } from "../pagination.js";
import { titleOf } from "../rooms/room-views.js";
import { readRoom } from "../rooms/rooms.js";
import { activeMember, readRoster } from "../rooms/roster.js";
import { spentBudget } from "./budget.js";
import { type Examined, examine, readSenders } from "./examine.js";
import { guardOf } from "./guard-state.js";
import { refTo } from "./item-views.js";
import { readItems } from "./items.js";
import { membersOf } from "./loop-guard.js";
import { readUsage, sumUsage } from "./token-usage.js";
import { stallSentences } from "./wording.js";
import { countQueue } from "./workload.js";

const predicates: Record<AgentState, string> = {
  idle: "is idle, with nothing waiting.",
  queued: "has a message waiting and has not started on it yet.",
  working: "is working.",
  busy_elsewhere: "is busy in another room, and a message here waits its turn.",
  awaiting_answer: "is waiting for a person to answer its question.",
  offline: "is offline, with nothing waiting.",
  not_listening: "is connected but not listening to this room.",
  silent: "has gone silent.",
  stopped: "is stopped in this room; its mentions wait until it is resumed.",
  blocked: "is blocked in this room and gets nothing from it.",
  held_by_loop: "is held by the loop guard until a person writes or releases it.",
  held_by_budget: "is held because the room's budget is spent.",
  backing_off: "did not finish a message, which will be offered to it again.",
  parked: "kept failing on a message, which is parked until a person retries or skips it.",
};

async function statusOf(session: Session, examined: Examined, usage: TokenUsageRow[]): Promise<AgentStatus> {
  const { room, seat, state, stall, workload } = examined;
  const agentId = seat.actor_id;
  // A blocked agent may no longer read its mentions, so neither may an owner who looks through it.
  const oldest = state === "blocked" ? undefined : workload.oldest;
  const senders = await readSenders(
    session,
    [oldest?.message_id ?? [], stall?.mention.message_id ?? []].flat(),
  );
  const names = await loadNames(session, [agentId, ...senders.values()]);
  const senderOf = (messageId: string) => refTo(names, senders.get(messageId) ?? messageId);
  const agent = refTo(names, agentId);
  return {
    agent,
    chat_room_id: room.id,
    room_title: titleOf(room),
    state,
    text:
      stall?.cause === state
        ? stallSentences[stall.cause](agent.name, senderOf(stall.mention.message_id).name)
        : `${agent.name} ${predicates[state]}`,
    since: iso(examined.since ?? null),
    connected: examined.connected,
    retry_at: iso(examined.retryAt ?? null),
    queue: await countQueue(session, { agentId, roomId: room.id }),
    waiting: oldest
      ? {
          message_id: oldest.message_id,
          sender: senderOf(oldest.message_id),
          since: isoFromMicros(oldest.seq),
        }
      : null,
    usage: sumUsage(usage.filter((row) => row.agent_id === agentId && row.room_id === room.id)),
  };
}

async function statusesIn(
  app: App,
  room: RoomRow,
  seats: ParticipantRow[],
  usage: TokenUsageRow[],
): Promise<AgentStatus[]> {
  const items = guardOf(room).hasItems ? await readItems(app.reader, room.id) : [];
  const statuses: AgentStatus[] = [];
  for (const seat of seats) {
    const [examined] = await examine(app.reader, app.clock.now(), room, [seat], items);
    statuses.push(await statusOf(app.reader, examined as Examined, usage));
    await nextTurn();
  }
  return statuses;
}

export async function readRoomStatus(app: App, caller: Caller, roomId: string): Promise<RoomSupervision> {
  const room = await readRoom(app, caller, roomId);
  const [roster, seats, usage] = await Promise.all([
    readRoster(app.reader, roomId),
    app.reader.db
      .selectFrom("participants")
      .selectAll()
      .where("room_id", "=", roomId)
      .orderBy("id")
      .execute(),
    readUsage(app.reader, "room_id", roomId),
  ]);
  const agentSeats = seats.filter(({ actor_id }) => roster.get(actor_id)?.type === "Agent");
  const { messages = 0, loops = [] } = guardOf(room);
  return {
    chat_room_id: roomId,
    agents: await statusesIn(app, room, agentSeats, usage),
    usage: sumUsage(usage),
    agent_messages: messages,
    budget_spent: spentBudget(room)?.unit ?? null,
    loops: loops.map((loop) => membersOf(loop, roster).map(({ id }) => id)),
  };
}

export async function readAgentStatus(
  app: App,
  caller: Caller,
  agentId: string,
  query: ListQuery,
): Promise<Page<AgentStatus, ListMetadata & AgentTotals>> {
  const { db } = app.reader;
  const agent = await requireOwnAgent(app.reader, caller, agentId);
  const seats = db.selectFrom("participants").selectAll().where("actor_id", "=", agentId);
  const [page, usage, online] = await Promise.all([
    paginate(seats, { keys: { room_id: "string" }, order: "desc" }, query),
    readUsage(app.reader, "agent_id", agentId),
    onlineAmong(app.reader, [agent]),
  ]);
  const data: AgentStatus[] = [];
  for (const seat of page.data) {
    const room = await db.selectFrom("rooms").selectAll().where("id", "=", seat.room_id).executeTakeFirst();
    if (!room) continue;
    // A blocked agent is no window on what its room is called now.
    const isShutOut =
      seat.status === "blocked" && !activeMember(await readRoster(app.reader, room.id), caller.id);
    data.push(...(await statusesIn(app, isShutOut ? { ...room, title: null } : room, [seat], usage)));
  }
  return { data, metadata: { ...page.metadata, connected: online.has(agentId), usage: sumUsage(usage) } };
}
