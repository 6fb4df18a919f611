import type { App } from "../../core/app.js";
import { deleteAgent, listAgents, readOwnIdentity, registerAgent } from "../../core/identity/agents.js";
import { listPeers } from "../../core/identity/peers.js";
import { readProfile, updateProfile } from "../../core/identity/users.js";
import type { Api } from "../api.js";

const agentListOptions = {
  available_filters: [
    { label: "Name", param: "name", type: "text" },
    { label: "External", param: "is_external", type: "boolean" },
    { label: "Listed in the directory", param: "listed_in_directory", type: "boolean" },
  ],
  sortable_fields: [
    { label: "Name", param: "name" },
    { label: "Created", param: "inserted_at" },
    { label: "Updated", param: "updated_at" },
  ],
};

export function serveIdentityRoutes(api: Api, app: App): void {
  api.on("GET /agent/me", async ({ caller }) => ({ data: await readOwnIdentity(app, caller) }));
  api.on("GET /me/profile", async ({ caller }) => ({ data: await readProfile(app, caller) }));
  api.on("PUT /me/profile", async ({ caller, body }) => ({
    data: await updateProfile(app, caller, body.user),
  }));
  api.on("POST /me/agents/register", async ({ caller, body }) => ({
    data: await registerAgent(app, caller, body.agent),
  }));
  api.on("GET /me/agents", async ({ caller, query }) => {
    const { data, metadata } = await listAgents(app, caller, query);
    return { data, metadata: { ...metadata, ...agentListOptions } };
  });
  api.on("DELETE /me/agents/{id}", async ({ caller, params, query }) => ({
    data: await deleteAgent(app, caller, params.id, query.force ?? false),
  }));
  api.on(["GET /agent/peers", "GET /me/peers"], ({ caller, query }) => listPeers(app, caller, query));
}
