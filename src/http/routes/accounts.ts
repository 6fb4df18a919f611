import type { App } from "../../core/app.js";
import { changeAccount, inviteAgain, inviteUser, listAccounts } from "../../core/identity/admin.js";
import { editAgent, readAgent, rotateAgentKey } from "../../core/identity/agents.js";
import { drawAvatar } from "../../core/identity/avatars.js";
import { createKey, listKeys, revokeKey } from "../../core/identity/keys.js";
import { mintToken } from "../../core/identity/tokens.js";
import type { Api } from "../api.js";
import { requestSecret } from "../credentials.js";

export function serveAccountRoutes(api: Api, app: App): void {
  api.on("GET /me/agents/{id}", async ({ caller, params }) => ({
    data: await readAgent(app, caller, params.id),
  }));
  api.on("PATCH /me/agents/{id}", async ({ caller, params, body }) => ({
    data: await editAgent(app, caller, params.id, body.agent),
  }));
  api.on("POST /me/agents/{id}/rotate-key", async ({ caller, params }) => ({
    data: await rotateAgentKey(app, caller, params.id),
  }));

  api.on("GET /me/keys", async ({ caller }) => ({ data: await listKeys(app.reader, caller) }));
  api.on("POST /me/keys", async ({ caller, body }) => ({
    data: await createKey(app, caller, body.key?.label || null),
  }));
  api.on("DELETE /me/keys/{id}", async ({ caller, params: { id } }) => {
    await revokeKey(app, caller, id);
    return { data: { id } };
  });
  api.on("POST /me/token", async ({ caller, request }) => ({
    data: await mintToken(app, caller, requestSecret(app, request.raw)),
  }));

  api.on("GET /admin/users", ({ query }) => listAccounts(app, query));
  api.on("POST /admin/users", async ({ caller, body }) => ({
    data: await inviteUser(app, caller, body.user),
  }));
  api.on("PATCH /admin/users/{id}", async ({ caller, params, body }) => ({
    data: await changeAccount(app, caller, params.id, body.user),
  }));
  api.on("POST /admin/users/{id}/link", async ({ caller, params }) => ({
    data: await inviteAgain(app, caller, params.id),
  }));

  api.on("GET /avatars/{id}.svg", async ({ params, reply }) => {
    const svg = await drawAvatar(app, params.id);
    reply.type("image/svg+xml").headers({
      "cache-control": "public, max-age=604800",
      "content-security-policy": "default-src 'none'; sandbox",
      "x-content-type-options": "nosniff",
    });
    return svg;
  });
}
