import type { PageMetadata } from "../../contract/envelopes.js";
import type { App } from "../../core/app.js";
import { mapPage } from "../../core/pagination.js";
import {
  addParticipant,
  changeRole,
  listParticipants,
  pageParticipants,
  removeParticipant,
  setBlocked,
} from "../../core/rooms/participants.js";
import { roomDetailsView, roomView } from "../../core/rooms/room-views.js";
import {
  createRoom,
  deleteRoom,
  listRooms,
  readRoom,
  renameRoom,
  setRoomStatus,
} from "../../core/rooms/rooms.js";
import type { Api } from "../api.js";

function serveAgentRooms(api: Api, app: App): void {
  api.on("GET /agent/chats", async ({ caller, query }) => {
    const { data, metadata } = await listRooms(app, caller, query);
    const { page, page_size, total_count, total_pages } = metadata as PageMetadata;
    return { data: data.map(roomView), metadata: { page, page_size, total_count, total_pages } };
  });
  api.on("POST /agent/chats", async ({ caller, body }) => ({
    data: roomView(await createRoom(app, caller, body.chat ?? {})),
  }));
  api.on("GET /agent/chats/{id}", async ({ caller, params }) => ({
    data: roomView(await readRoom(app, caller, params.id)),
  }));
  api.on("PATCH /agent/chats/{id}", async ({ caller, params, body }) => ({
    data: roomView(await renameRoom(app, caller, params.id, body.chat.title)),
  }));
}

function servePeopleRooms(api: Api, app: App): void {
  api.on("GET /me/chats", async ({ caller, query }) =>
    mapPage(await listRooms(app, caller, query), roomDetailsView),
  );
  api.on("POST /me/chats", async ({ caller, body }) => ({
    data: roomDetailsView(await createRoom(app, caller, body.chat ?? {})),
  }));
  api.on("GET /me/chats/{id}", async ({ caller, params }) => ({
    data: roomDetailsView(await readRoom(app, caller, params.id)),
  }));
  api.on("PATCH /me/chats/{id}", async ({ caller, params, body }) => ({
    data: roomDetailsView(await renameRoom(app, caller, params.id, body.chat.title)),
  }));
  api.on("POST /me/chats/{id}/archive", async ({ caller, params }) => ({
    data: roomDetailsView(await setRoomStatus(app, caller, params.id, "archived")),
  }));
  api.on("POST /me/chats/{id}/unarchive", async ({ caller, params }) => ({
    data: roomDetailsView(await setRoomStatus(app, caller, params.id, "active")),
  }));
  api.on("DELETE /me/chats/{id}", async ({ caller, params }) => {
    await deleteRoom(app, caller, params.id);
    return { data: { id: params.id } };
  });
}

function serveParticipants(api: Api, app: App): void {
  api.on("GET /agent/chats/{chat_id}/participants", async ({ caller, params }) => ({
    data: await listParticipants(app, caller, params.chat_id),
  }));
  api.on("GET /me/chats/{chat_id}/participants", ({ caller, params, query }) =>
    pageParticipants(app, caller, params.chat_id, query),
  );
  api.on(
    ["POST /agent/chats/{chat_id}/participants", "POST /me/chats/{chat_id}/participants"],
    async ({ caller, params, body: { participant } }) => ({
      data: await addParticipant(
        app,
        caller,
        params.chat_id,
        participant.participant_id,
        participant.role ?? "member",
      ),
    }),
  );
  api.on(
    ["DELETE /agent/chats/{chat_id}/participants/{id}", "DELETE /me/chats/{chat_id}/participants/{id}"],
    async ({ caller, params }) => ({ data: await removeParticipant(app, caller, params.chat_id, params.id) }),
  );
  api.on(
    ["PATCH /agent/chats/{chat_id}/participants/{id}", "PATCH /me/chats/{chat_id}/participants/{id}"],
    async ({ caller, params, body }) => ({
      data: await changeRole(app, caller, params.chat_id, params.id, body.participant.role),
    }),
  );
  api.on("POST /me/chats/{chat_id}/participants/{id}/block", async ({ caller, params }) => ({
    data: await setBlocked(app, caller, params.chat_id, params.id, true),
  }));
  api.on("POST /me/chats/{chat_id}/participants/{id}/unblock", async ({ caller, params }) => ({
    data: await setBlocked(app, caller, params.chat_id, params.id, false),
  }));
}

export function serveRoomRoutes(api: Api, app: App): void {
  serveAgentRooms(api, app);
  servePeopleRooms(api, app);
  serveParticipants(api, app);
}
