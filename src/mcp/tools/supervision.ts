import { z } from "zod";
import { ControlMode } from "../../contract/executions.js";
import { IdInput } from "../../contract/fields.js";
import type { InboxItem } from "../../contract/inbox.js";
import { limits } from "../../contract/limits.js";
import { TextContent } from "../../contract/messages.js";
import type { AgentStatus } from "../../contract/status.js";
import { retryDelivery, skipDelivery } from "../../core/deliveries/interventions.js";
import { conflict } from "../../core/errors.js";
import { controlRoom } from "../../core/executions/control.js";
import { listAgents } from "../../core/identity/agents.js";
import { labelOf, pickActor } from "../../core/names.js";
import { releaseRoom } from "../../core/supervision/holds.js";
import { answerItem, dismissItem, listInbox, readItem } from "../../core/supervision/inbox.js";
import { readAgentStatus, readRoomStatus } from "../../core/supervision/status.js";
import { clip } from "../../core/text.js";
import { peerNamed, roomIdOf } from "../lookup.js";
import { ActorName, Cursor, defineTool, needed, RoomName } from "../tool.js";
import { actorView, LISTED_CHARACTERS, nextCursor, sentView, timeView } from "../views.js";

function itemView(item: InboxItem): object {
  const { id, kind, text, chat_room_id, room_title, since } = item;
  const error = item.kind === "failed" ? item.errors.at(-1) : undefined;
  return {
    id,
    kind,
    text,
    room: { id: chat_room_id, title: room_title },
    since: timeView(since),
    ...("agent" in item && {
      agent: labelOf(item.agent),
      message_id: item.message_id,
      excerpt: item.excerpt,
    }),
    error: error && clip(error, LISTED_CHARACTERS),
  };
}

const inbox = defineTool({
  name: "inbox",
  description:
    "What needs this person: agents' questions (attention), stalled or failed mentions, loops and spent " +
    "budgets. Actions: list; answer a question (id, text); retry or skip a stalled or failed mention (id); " +
    "dismiss (id), which hides an item and leaves its cause. Answer only with what the person has decided.",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["list", "answer", "retry", "skip", "dismiss"]).default("list"),
    id: IdInput.optional().describe("The item's id."),
    text: TextContent.optional(),
    cursor: Cursor,
  }),
  async run({ app, caller }, input) {
    if (input.action === "list") {
      const { data, metadata } = await listInbox(app, caller, { cursor: input.cursor, limit: 20 });
      return { items: data.map(itemView), ...nextCursor(metadata) };
    }
    const id = needed(input, "id");
    if (input.action === "answer") return sentView(await answerItem(app, caller, id, needed(input, "text")));
    if (input.action === "dismiss") {
      await dismissItem(app, caller, id);
      return { status: "dismissed" };
    }
    const item = await readItem(app, caller, id);
    if (item.kind !== "failed" && item.kind !== "stalled")
      throw conflict(
        `This item is of kind ${item.kind}. Only a stalled or failed mention takes ${input.action}.`,
      );
    const delivery = [app, caller, item.chat_room_id, item.message_id, item.agent.id] as const;
    if (input.action === "retry") return sentView(await retryDelivery(...delivery));
    await skipDelivery(...delivery);
    return { status: "skipped" };
  },
});

function statusView({ agent, chat_room_id, room_title, state, text, since, queue }: AgentStatus): object {
  const counts = Object.entries(queue).filter(([, count]) => count > 0);
  return {
    agent: labelOf(agent),
    room: { id: chat_room_id, title: room_title },
    state,
    text,
    since: since ? timeView(since) : undefined,
    mentions: counts.length > 0 ? Object.fromEntries(counts) : undefined,
  };
}

const agentStatus = defineTool({
  name: "agent_status",
  description:
    "Say why agents are or are not answering. With room: each agent there. With only agent, one of this " +
    "person's own: in each of its rooms. With neither: list this person's agents.",
  effect: "reads",
  input: z.strictObject({ room: RoomName.optional(), agent: ActorName.optional(), cursor: Cursor }),
  async run(context, { room, agent, cursor }) {
    const { app, caller } = context;
    if (room) {
      const { agents } = await readRoomStatus(app, caller, await roomIdOf(context, room));
      const present = agents.map((status) => ({ ...status.agent, status }));
      const wanted = agent ? [pickActor(agent, present, "the room's agents").status] : agents;
      return { statuses: wanted.map(statusView) };
    }
    const page = { cursor, limit: limits.page_size };
    if (agent) {
      const { data, metadata } = await readAgentStatus(
        app,
        caller,
        (await peerNamed(context, agent)).id,
        page,
      );
      return { connected: metadata.connected, statuses: data.map(statusView), ...nextCursor(metadata) };
    }
    const { data, metadata } = await listAgents(app, caller, { ...page, sort: "name" });
    const agents = data.map((each) => ({ ...actorView({ ...each, type: "Agent" }), connected: each.online }));
    return { agents, ...nextCursor(metadata) };
  },
});

const controlAgents = defineTool({
  name: "control_agents",
  description:
    "Act on all the agents in a room. stop: they get no mentions until play. interrupt: they abandon " +
    "their turns. release: let through the mentions that the loop guard holds.",
  effect: "may_remove",
  input: z.strictObject({ action: z.enum([...ControlMode.options, "release"]), room: RoomName }),
  async run(context, { action, room }) {
    const { app, caller } = context;
    const roomId = await roomIdOf(context, room);
    if (action === "release") return { released: await releaseRoom(app, caller, roomId) };
    return { agents_told: (await controlRoom(app, caller, roomId, action)).length };
  },
});

export const supervisionTools = [inbox, agentStatus, controlAgents];
