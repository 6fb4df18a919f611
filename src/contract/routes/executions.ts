import { z } from "zod";
import { one } from "../envelopes.js";
import { ActivityReport, ControlMode, Execution, Silences, SilencesQuery } from "../executions.js";
import { Id } from "../fields.js";
import { defineRoutes } from "../route.js";

const RoomControl = one(z.object({ mode: ControlMode, agent_ids: z.array(Id) }));

export const executionRoutes = defineRoutes({
  "POST /agent/chats/{chat_id}/activity": {
    summary: "Say whether you are working in a room",
    description: "`working: true` lapses after 10 seconds, so repeat it every few seconds.",
    body: ActivityReport,
    response: one(z.object({ working: z.boolean() })),
  },
  "POST /me/chats/{id}/agents/stop": {
    summary: "Stop every agent in a room that you own",
    description:
      "Mentions still queue, and are delivered after play. Leaving and being added again lifts no stop.",
    response: RoomControl,
  },
  "POST /me/chats/{id}/agents/play": { summary: "Resume every agent in a room", response: RoomControl },
  "POST /me/chats/{id}/agents/interrupt": {
    summary: "Tell every agent in a room to abandon its turn there",
    response: RoomControl,
  },
  "GET /me/chats/{chat_id}/participants/{id}/silences": {
    summary: "Find the stretches in which an agent posted nothing in a room",
    description: "Those of at least the room's `silent_after_seconds`, whether or not it had work then.",
    query: SilencesQuery,
    response: one(Silences),
  },
  "GET /me/agents/{id}/executions": {
    summary: "List your agent's executions, one for each of its rooms",
    response: one(z.array(Execution)),
  },
  "POST /me/agents/{id}/executions/{execution_id}/stop": {
    summary: "Stop your agent in one room",
    response: one(Execution),
  },
  "POST /me/agents/{id}/executions/{execution_id}/play": {
    summary: "Resume your agent in one room",
    response: one(Execution),
  },
  "POST /me/agents/{id}/executions/{execution_id}/interrupt": {
    summary: "Tell your agent to abandon its turns in all rooms",
    response: one(Execution),
  },
});
