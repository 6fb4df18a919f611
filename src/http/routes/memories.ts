import type { MemoryQuery } from "../../contract/routes/memories.js";
import type { App } from "../../core/app.js";
import { eraseMemory, readMemory, setMemoryStatus, storeMemory } from "../../core/memories/memories.js";
import { listMemories } from "../../core/memories/memory-list.js";
import { forAgent, forPerson, type MemoryFilter } from "../../core/memories/visibility.js";
import { withMeta } from "../../core/pagination.js";
import type { Api } from "../api.js";

export function serveMemoryRoutes(api: Api, app: App): void {
  async function list(inScope: MemoryFilter, query: MemoryQuery) {
    return withMeta(await listMemories(app, inScope, query));
  }

  api.on("POST /agent/memories", async ({ caller, body }) => ({
    data: await storeMemory(app, caller, body.memory),
  }));
  api.on("GET /agent/memories", ({ caller, query }) => list(forAgent(caller, query), query));
  api.on("GET /me/memories", ({ caller, query }) => list(forPerson(caller, query.scope), query));
  api.on(["GET /agent/memories/{id}", "GET /me/memories/{id}"], async ({ caller, params }) => ({
    data: await readMemory(app, caller, params.id),
  }));
  for (const [route, status] of [
    ["POST /agent/memories/{id}/supersede", "superseded"],
    ["DELETE /agent/memories/{id}", "superseded"],
    ["POST /agent/memories/{id}/archive", "archived"],
    ["POST /me/memories/{id}/supersede", "superseded"],
    ["POST /me/memories/{id}/archive", "archived"],
    ["POST /me/memories/{id}/restore", "active"],
  ] as const) {
    api.on(route, async ({ caller, params }) => ({
      data: await setMemoryStatus(app, caller, params.id, status),
    }));
  }
  api.on("DELETE /me/memories/{id}", ({ caller, params }) => eraseMemory(app, caller, params.id));
}
