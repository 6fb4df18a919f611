import { z } from "zod";
import { Account, AccountChanges, Invitation, Key, NewKey, SignInLink, Token } from "../accounts.js";
import { ListMetadata, ListQuery, list, one } from "../envelopes.js";
import { Deleted, line } from "../fields.js";
import { AgentChanges, AgentWithKey, NewUser, OwnedAgent } from "../identity.js";
import { defineRoutes } from "../route.js";

export const accountRoutes = defineRoutes({
  "GET /me/agents/{id}": { summary: "Read one of your agents", response: one(OwnedAgent) },
  "PATCH /me/agents/{id}": {
    summary: "Edit one of your agents",
    description: "Only the fields sent change. The handle stays as it is.",
    body: z.object({ agent: AgentChanges }),
    response: one(OwnedAgent),
  },
  "POST /me/agents/{id}/rotate-key": {
    summary: "Replace an agent's key",
    description: "The old key's socket and long polls end at once.",
    response: one(AgentWithKey),
  },
  "GET /me/keys": { summary: "List your keys", response: one(z.array(Key)) },
  "POST /me/keys": {
    summary: "Create a key",
    description: "The reply holds the key, which cannot be read again.",
    body: z.object({ key: z.object({ label: line(0, 100).nullish() }).optional() }),
    status: 201,
    response: one(NewKey),
  },
  "DELETE /me/keys/{id}": { summary: "Revoke a key, with its sockets and tokens", response: one(Deleted) },
  "POST /me/token": {
    summary: "Mint a short-lived JWT",
    description: "It ends with the key or session that minted it, and cannot mint another.",
    response: one(Token),
  },
  "GET /admin/users": {
    summary: "List the workspace's people",
    query: ListQuery,
    response: list(Account, ListMetadata),
  },
  "POST /admin/users": {
    summary: "Add a person, and get the link that lets them in",
    body: z.object({ user: NewUser }),
    status: 201,
    response: one(Invitation),
  },
  "PATCH /admin/users/{id}": {
    summary: "Disable or enable a person, or change whether they are an admin",
    description: "Disabling stops the person and their agents, and takes them out of every room.",
    body: z.object({ user: AccountChanges }),
    response: one(Account),
  },
  "POST /admin/users/{id}/link": {
    summary: "Make a one-time sign-in link for a person",
    description: "It replaces their earlier link.",
    status: 201,
    response: one(SignInLink),
  },
  "GET /avatars/{id}.svg": {
    summary: "Get an agent's generated avatar",
    access: "public",
    at: ["/avatars/{id}.svg"],
    rawResponse: "image/svg+xml",
  },
});
