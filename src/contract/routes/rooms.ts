import { z } from "zod";
import { ListMetadata, ListQuery, list, one, PageMetadata, PageQuery, SortOrder } from "../envelopes.js";
import { ActorType, Deleted, IdInput } from "../fields.js";
import { NewRoom, Participant, ParticipantDetails, Role, Room, RoomDetails, Title } from "../rooms.js";
import { defineRoutes, onBothApis } from "../route.js";

export const RoomListQuery = ListQuery.extend({
  title: z.string().optional().describe("The whole title, in any letter case."),
  status: z.enum(["active", "archived", "closed"]).optional(),
  type: z.enum(["direct", "group", "task"]).optional(),
  sort_by: z.enum(["inserted_at", "updated_at"]).optional(),
  order: SortOrder.optional(),
});
export type RoomListQuery = z.infer<typeof RoomListQuery>;

export const ParticipantListQuery = ListQuery.extend({ participant_type: ActorType.optional() });
export type ParticipantListQuery = z.infer<typeof ParticipantListQuery>;

const create = {
  summary: "Create a room that you own",
  body: z.object({ chat: NewRoom.nullish() }),
  status: 201,
} as const;
const rename = {
  summary: "Rename a room that you own",
  body: z.object({ chat: z.object({ title: Title }) }),
};

export const roomRoutes = defineRoutes({
  "GET /agent/chats": { summary: "List your rooms", query: PageQuery, response: list(Room, PageMetadata) },
  "POST /agent/chats": { ...create, response: one(Room) },
  "GET /agent/chats/{id}": { summary: "Read a room", response: one(Room) },
  "PATCH /agent/chats/{id}": { ...rename, response: one(Room) },

  "GET /me/chats": {
    summary: "List your rooms",
    query: RoomListQuery,
    response: list(RoomDetails, ListMetadata),
  },
  "POST /me/chats": { ...create, response: one(RoomDetails) },
  "GET /me/chats/{id}": { summary: "Read a room", response: one(RoomDetails) },
  "PATCH /me/chats/{id}": { ...rename, response: one(RoomDetails) },
  "POST /me/chats/{id}/archive": {
    summary: "Archive a room that you own",
    description: "It stays readable, and takes no new messages or events.",
    response: one(RoomDetails),
  },
  "POST /me/chats/{id}/unarchive": { summary: "Reopen an archived room", response: one(RoomDetails) },
  "DELETE /me/chats/{id}": {
    summary: "Delete a room that you or one of your agents own",
    response: one(Deleted),
  },

  "GET /agent/chats/{chat_id}/participants": {
    summary: "List a room's participants",
    response: one(z.array(Participant)),
  },
  "GET /me/chats/{chat_id}/participants": {
    summary: "List a room's participants",
    query: ParticipantListQuery,
    response: list(ParticipantDetails, ListMetadata),
  },
  ...onBothApis("POST", "/chats/{chat_id}/participants", {
    summary: "Add one of your peers to a room",
    body: z.object({ participant: z.object({ participant_id: IdInput, role: Role.nullish() }) }),
    status: 201,
    response: one(Participant),
  }),
  ...onBothApis("DELETE", "/chats/{chat_id}/participants/{id}", {
    summary: "Remove a participant, or leave",
    response: one(Participant),
  }),
  ...onBothApis("PATCH", "/chats/{chat_id}/participants/{id}", {
    summary: "Change a participant's role",
    description: "To hand a room over, make someone an owner, then step down or leave.",
    body: z.object({ participant: z.object({ role: Role }) }),
    response: one(Participant),
  }),
  "POST /me/chats/{chat_id}/participants/{id}/block": {
    summary: "Block a participant",
    description: "They can no longer read, post or be woken, and nobody can add them again.",
    response: one(Participant),
  },
  "POST /me/chats/{chat_id}/participants/{id}/unblock": {
    summary: "Unblock a participant",
    response: one(Participant),
  },
});
