import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import type { AgentMemoryQuery, UserMemoryQuery } from "../../contract/routes/memories.js";
import type { Tables } from "../../store/tables/index.js";
import type { Caller } from "../identity/caller.js";

export type MemoryFilter = (eb: ExpressionBuilder<Tables, "memories">) => Expression<SqlBool>;

export function forPerson(caller: Caller, scope: UserMemoryQuery["scope"]): MemoryFilter {
  return (eb) => {
    const rooms = eb
      .selectFrom("participants")
      .select("room_id")
      .where("actor_id", "=", caller.id)
      .where("participants.status", "<>", "blocked");
    const scopes = {
      about_me: eb("subject_id", "=", caller.id),
      organization: eb("scope", "=", "organization"),
      room: eb("chat_room_id", "in", rooms).and("scope", "<>", "agent"),
    };
    return scope === "all" ? eb.or(Object.values(scopes)) : scopes[scope];
  };
}

/** What others stored about a subject is listed only for an agent that names the subject. */
export function forAgent(caller: Caller, { scope, subject_id }: AgentMemoryQuery): MemoryFilter {
  return (eb) => {
    const own = { source_agent_id: caller.id };
    const scopes = {
      subject: eb.and({ scope: "subject", ...(subject_id ? { subject_id } : own) }),
      organization: eb("scope", "=", "organization"),
      agent: eb.and({ scope: "agent", ...own }),
    };
    if (scope && scope !== "all") return scopes[scope];
    return eb.or(subject_id && !scope ? [scopes.subject, scopes.organization] : Object.values(scopes));
  };
}

/** All that a caller may read by id. */
export function readableBy(caller: Caller): MemoryFilter {
  if (caller.type === "User") return forPerson(caller, "all");
  return (eb) => eb("scope", "<>", "agent").or("source_agent_id", "=", caller.id);
}
