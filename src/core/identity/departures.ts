import type { Session } from "../../store/engine.js";
import type { App, Tx } from "../app.js";
import { ALL_LANES } from "../deliveries/lanes.js";
import { pushEvent } from "../events.js";
import { eraseSomeMemories } from "../memories/memories.js";
import { leaveRooms } from "../rooms/membership.js";
import { findActor } from "./actors.js";
import { activeAdmins } from "./users.js";

// Disabling a person or deleting an agent ends their access in one small write. What they leave behind
// can be large, so it is cleared here in chunks: by the request, or by a job if that was cut short.

const ROOMS_PER_WRITE = 20;
const DELIVERIES_PER_WRITE = 1000;

/** The first of these who is still active, or else the longest-standing admin. */
async function chooseHeir(tx: Tx, candidates: (string | null | undefined)[]): Promise<string | undefined> {
  for (const id of candidates) if (id && (await findActor(tx, id))?.disabled_at === null) return id;
  return (await activeAdmins(tx).orderBy("id").executeTakeFirst())?.id;
}

async function vacateRooms(
  app: App,
  actorId: string,
  heirId?: string,
  stopping?: AbortSignal,
): Promise<void> {
  for (let left = ROOMS_PER_WRITE; left === ROOMS_PER_WRITE && !stopping?.aborted; ) {
    left = await app.queue.write(async (tx) => {
      const actor = await findActor(tx, actorId);
      if (!actor?.disabled_at) return 0;
      return leaveRooms(app, tx, actorId, ROOMS_PER_WRITE, await chooseHeir(tx, [actor.owner_id, heirId]));
    });
  }
}

/** Removes a disabled agent with all that is its own. Resolves to the number of rooms that it had worked in. */
export async function eraseAgent(app: App, id: string, stopping?: AbortSignal): Promise<number> {
  await vacateRooms(app, id, undefined, stopping);
  const workedIn = new Set<string>();
  for (let erased = false; !erased && !stopping?.aborted; ) {
    erased = await app.queue.write(async (tx) => {
      if (await eraseSomeMemories(tx, id)) return false;
      for (const lane of ALL_LANES) {
        const chunk = tx.db
          .selectFrom("deliveries")
          .select("message_id")
          .where("agent_id", "=", id)
          .where(lane);
        const deliveries = await tx.db
          .deleteFrom("deliveries")
          .where("agent_id", "=", id)
          .where("message_id", "in", chunk.limit(DELIVERIES_PER_WRITE))
          .returning(["room_id", "attempt_count"])
          .execute();
        for (const { room_id, attempt_count } of deliveries) if (attempt_count > 0) workedIn.add(room_id);
        if (deliveries.length === DELIVERIES_PER_WRITE) return false;
      }
      const [agent] = await tx.db.deleteFrom("actors").where("id", "=", id).returning("owner_id").execute();
      if (agent?.owner_id)
        tx.publish(pushEvent("user_agents", agent.owner_id, "agent_deleted", { users: { id } }));
      return true;
    });
  }
  return workedIn.size;
}

const disabledActors = ({ db }: Session) =>
  db.selectFrom("actors").select("id").where("origin", "=", "local").where("disabled_at", "is not", null);

interface Departure {
  /** Only this person and their agents. */
  userId?: string;
  /** Who inherits the rooms that have no other person in them. */
  heirId?: string;
  stopping?: AbortSignal;
}

/** Takes disabled people, and then their agents, out of their rooms. */
export async function finishDepartures(app: App, { userId, heirId, stopping }: Departure): Promise<void> {
  let seated = disabledActors(app.reader).where((eb) =>
    eb.exists(eb.selectFrom("participants").select("room_id").whereRef("actor_id", "=", "actors.id")),
  );
  if (userId) seated = seated.where((eb) => eb.or([eb("id", "=", userId), eb("owner_id", "=", userId)]));
  for (const { id } of await seated.orderBy("type", "desc").execute())
    await vacateRooms(app, id, heirId, stopping);
}

/** Nothing but deletion leaves a disabled agent without a key. */
export async function finishDeletions(app: App, stopping: AbortSignal): Promise<void> {
  const doomed = disabledActors(app.reader)
    .where("type", "=", "Agent")
    .where((eb) =>
      eb.not(eb.exists(eb.selectFrom("credentials").select("id").whereRef("actor_id", "=", "actors.id"))),
    );
  for (const { id } of await doomed.execute()) await eraseAgent(app, id, stopping);
}
