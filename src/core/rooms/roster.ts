import { LRUCache } from "lru-cache";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { ParticipantRow, RoomRow } from "../../store/tables/rooms.js";
import { type App, perApp, type Tx } from "../app.js";
import { byId, groupBy } from "../collections.js";
import { newId } from "../ids.js";

/** A participant together with the actor. `id` is the actor's. */
export interface Member
  extends Pick<ActorRow, "id" | "type" | "name" | "description" | "owner_id">,
    Pick<ParticipantRow, "room_id" | "role" | "status" | "added_by" | "stopped_at"> {
  handle: string;
  owner_name: string | null;
  execution_id: string;
}

/** A room's members by actor id, blocked ones included, in the order they joined. */
export type Roster = ReadonlyMap<string, Readonly<Member>>;

export function selectMembers(db: Session["db"]) {
  return db
    .selectFrom("participants")
    .innerJoin("actors", "actors.id", "participants.actor_id")
    .leftJoin("actors as owners", "owners.id", "actors.owner_id")
    .select([
      "actors.id",
      "actors.type",
      "actors.name",
      "actors.handle",
      "actors.description",
      "actors.owner_id",
    ])
    .select(["room_id", "role", "status", "added_by", "stopped_at"])
    .select(["owners.name as owner_name", "participants.id as execution_id"])
    .$castTo<Member>();
}

const membersOfRooms = prepare<{ ids: string[] }>()((db, { ids }, { oneOf }) =>
  selectMembers(db).where(oneOf("participants.room_id", ids)).orderBy("participants.id"),
);

export async function readRoster(session: Session, roomId: string): Promise<Roster> {
  return byId(await session.run(membersOfRooms, { ids: [roomId] }));
}

/** By room, with the `roster_version` that each is of. Versions are never reused. */
const rosterCache = perApp(
  () =>
    new LRUCache<string, { version: string; roster: Roster }>({
      maxSize: 30_000,
      sizeCalculation: ({ roster }) => roster.size + 1,
    }),
);

/** The rosters of rooms that this transaction has locked, in the same order. */
export async function loadRosters(app: App, tx: Tx, rooms: readonly RoomRow[]): Promise<Roster[]> {
  const cache = rosterCache(app);
  const cached = rooms.map(({ id, roster_version }) => {
    const entry = cache.get(id);
    return entry?.version === roster_version ? entry.roster : undefined;
  });
  const ids = rooms.filter((_, index) => !cached[index]).map((room) => room.id);
  const loaded = groupBy(ids.length > 0 ? await tx.run(membersOfRooms, { ids }) : [], (row) => row.room_id);
  return rooms.map((room, index) => {
    if (cached[index]) return cached[index];
    const roster = byId(loaded.get(room.id) ?? []);
    cache.set(room.id, { version: room.roster_version, roster });
    return roster;
  });
}

/** Call after changing an actor's name or description, which rosters hold for them and for their agents. */
export async function expireRostersOf(tx: Tx, actorId: string): Promise<void> {
  const agents = tx.db.selectFrom("actors").select("id").where("owner_id", "=", actorId);
  const rooms = tx.db
    .selectFrom("participants")
    .select("room_id")
    .where((eb) => eb.or([eb("actor_id", "=", actorId), eb("actor_id", "in", agents)]));
  await tx.db.updateTable("rooms").set({ roster_version: newId() }).where("id", "in", rooms).execute();
}

export function activeMembers(roster: Roster): Member[] {
  return [...roster.values()].filter((member) => member.status !== "blocked");
}

export function activeMember(roster: Roster, id: string): Member | undefined {
  const member = roster.get(id);
  return member?.status === "blocked" ? undefined : member;
}
