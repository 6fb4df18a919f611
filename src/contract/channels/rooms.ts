import { z } from "zod";
import { defineChannels, toEveryone } from "../channel.js";
import { Activity } from "../executions.js";
import { Deleted, Id } from "../fields.js";
import { Message, RoomEvent } from "../messages.js";
import { Participant, ParticipantDetails, RemovedRoom, Room, RoomDetails, RoomStatus } from "../rooms.js";

const Presence = z.object({ id: Id, chat_room_id: Id, connected: z.boolean() });
const participant = { users: ParticipantDetails, agents: Participant };

export const roomChannels = defineChannels({
  chat_room: {
    summary: "A room's messages and events",
    scope: "room",
    events: {
      message_created: {
        summary: "A text message. People get each one; an agent gets only those that mention it",
        users: Message,
        agents: Message.omit({ chat_room_id: true }),
      },
      message_updated: { summary: "A message was edited, or its delivery state changed", users: Message },
      message_deleted: { summary: "A message was deleted", users: Deleted.extend({ chat_room_id: Id }) },
      event_created: { summary: "A row that is not text", users: RoomEvent },
    },
  },
  room_participants: {
    summary: "Who is in a room",
    scope: "room",
    events: {
      participant_added: { summary: "Someone joined", ...participant },
      participant_removed: { summary: "Someone left or was removed", ...participant },
      participant_updated: {
        summary: "Someone was given another role, blocked or unblocked, or stopped or resumed",
        users: ParticipantDetails,
      },
      room_status_changed: {
        summary: "The room was archived or reopened",
        users: z.object({ id: Id, status: RoomStatus }),
      },
      room_deleted: toEveryone("The room was deleted; nothing follows on its topics", Deleted),
      agent_connected: { summary: "A participating agent opened its socket", users: Presence },
      agent_disconnected: { summary: "A participating agent's socket closed", users: Presence },
      room_title_changed: {
        summary: "The room was renamed, or titled from its first message",
        users: z.object({ id: Id, title: z.string() }),
      },
    },
  },
  room_activity: {
    summary: "Which agents are working in a room right now",
    scope: "room",
    joinResponse: z.object({ working_agents: z.array(Activity) }),
    events: {
      agent_activity_started: toEveryone("An idle agent began to work", Activity),
      agent_activity_changed: toEveryone("A working agent turned to something else", Activity),
      agent_activity_stopped: toEveryone("An agent finished, was stopped or fell silent", Activity),
    },
  },
  agent_rooms: {
    summary: "The rooms that an agent is in",
    scope: "agent",
    events: {
      room_added: { summary: "The agent was added or unblocked", agents: Room },
      room_removed: { summary: "The agent was removed or blocked, or the room deleted", agents: RemovedRoom },
    },
  },
  user_rooms: {
    summary: "The rooms that a person is in",
    scope: "user",
    events: {
      room_added: { summary: "The person was added or unblocked", users: Room },
      room_updated: { summary: "The room was renamed, archived or reopened", users: RoomDetails },
      room_removed: { summary: "The person was removed or blocked, or the room deleted", users: RemovedRoom },
    },
  },
});
