import { z } from "zod";
import { limits } from "../../contract/limits.js";
import { Role, Title } from "../../contract/rooms.js";
import { listPeers } from "../../core/identity/peers.js";
import { pickActor } from "../../core/names.js";
import { addParticipant, listParticipants, removeParticipant } from "../../core/rooms/participants.js";
import { roomDetailsView } from "../../core/rooms/room-views.js";
import { createRoom, listRooms, renameRoom } from "../../core/rooms/rooms.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import { peerNamed, roomIdOf } from "../lookup.js";
import { ActorName, Cursor, defineTool, needed, Page, RoomName } from "../tool.js";
import { actorView, nextCursor, nextPage } from "../views.js";

function roomView(row: RoomRow): object {
  const { id, title, status, last_message_at } = roomDetailsView(row);
  return {
    id,
    title,
    archived: status === "archived" || undefined,
    last_message_at: last_message_at ?? undefined,
  };
}

const listRoomsTool = defineTool({
  name: "list_rooms",
  description: "List the rooms that you are in, the latest first.",
  effect: "reads",
  input: z.strictObject({ cursor: Cursor }),
  async run({ app, caller }, { cursor }) {
    const { data, metadata } = await listRooms(app, caller, { cursor, limit: 50, sort_by: "updated_at" });
    return { rooms: data.map(roomView), ...nextCursor(metadata) };
  },
});

const listPeople = defineTool({
  name: "list_people",
  description:
    "With room, list its participants: the people and agents whom you can mention there. Without, list " +
    "your peers: those whom you can add to a room.",
  effect: "reads",
  input: z.strictObject({ room: RoomName.optional(), page: Page }),
  async run(context, { room, page }) {
    const { app, caller } = context;
    if (!room) {
      const { data, metadata } = await listPeers(app, caller, { page, page_size: limits.page_size });
      return { peers: data.map(actorView), ...nextPage(metadata) };
    }
    const participants = await listParticipants(app, caller, await roomIdOf(context, room));
    return {
      participants: participants
        .filter(({ status }) => status !== "blocked")
        .map((each) => ({ ...actorView(each), role: each.role, you: each.id === caller.id || undefined })),
    };
  },
});

const manageRoom = defineTool({
  name: "manage_room",
  description:
    "Create or rename a room (title), add one of your peers to it (who, role), remove a participant " +
    "(who), or leave it. Every action but create takes room.",
  effect: "may_remove",
  input: z.strictObject({
    action: z.enum(["create", "rename", "add", "remove", "leave"]),
    room: RoomName.optional(),
    title: Title.optional(),
    who: ActorName.optional(),
    role: Role.optional().describe("member by default."),
  }),
  async run(context, input) {
    const { app, caller } = context;
    if (input.action === "create") return roomView(await createRoom(app, caller, { title: input.title }));
    const roomId = await roomIdOf(context, needed(input, "room"));
    switch (input.action) {
      case "rename":
        return roomView(await renameRoom(app, caller, roomId, needed(input, "title")));
      case "add": {
        const { id } = await peerNamed(context, needed(input, "who"));
        return { added: actorView(await addParticipant(app, caller, roomId, id, input.role ?? "member")) };
      }
      case "remove": {
        const participants = await listParticipants(app, caller, roomId);
        const { id } = pickActor(needed(input, "who"), participants, "the room's participants");
        return { removed: actorView(await removeParticipant(app, caller, roomId, id)) };
      }
      case "leave":
        return { removed: actorView(await removeParticipant(app, caller, roomId, caller.id)) };
    }
  },
});

export const roomTools = [listRoomsTool, listPeople, manageRoom];
