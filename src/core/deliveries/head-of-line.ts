import { type Expression, sql } from "kysely";
import type { Dialect, Session } from "../../store/engine.js";
import { prepare, type Slots } from "../../store/prepared-query.js";
import { type Due, selectDueInRoom, selectOffered, workableRoom } from "./offers.js";

// Work that keeps its place has the lowest `due_at`, so one index probe finds the head of the line.
const inLine = (rows: number) => sql`order by due_at, seq limit ${sql.lit(rows)}`;

const headOfRoom = prepare<{ agentId: string; roomId: string }>()((db, { agentId, roomId }) =>
  selectDueInRoom(db, agentId, roomId).modifyEnd(inLine(1)),
);

/** How far the agent's whole line is read, before its rooms are asked one by one. */
const FRONT_ROWS = 1000;

type Db = Session["db"];
type Asking = { agentId: string; busy: string[] };

const offeredTo = (db: Db, { agentId }: Slots<Asking>) => selectOffered(db).where("agent_id", "=", agentId);

/** The first of the candidates that is in a room where the agent is free to work. */
function firstFree(
  db: Db,
  { agentId, busy }: Slots<Asking>,
  { oneOf }: Dialect,
  candidates: Expression<Due>,
) {
  return db
    .selectFrom(sql<Due>`${candidates}`.as("candidates"))
    .selectAll()
    .where((eb) => eb.not(oneOf("room_id", busy)))
    .where((eb) => eb.exists(workableRoom(db, agentId, eb.ref("candidates.room_id"))))
    .modifyEnd(inLine(1));
}

/** The first free one at the front of the line. Failing that, if the line goes on, a row that is not `is_head`. */
const lookAtFront = prepare<Asking>()((db, args, dialect) => {
  const front = offeredTo(db, args).modifyEnd(inLine(FRONT_ROWS));
  const beyond = offeredTo(db, args).modifyEnd(sql`${inLine(1)} offset ${sql.lit(FRONT_ROWS)}`);
  return db
    .selectFrom(firstFree(db, args, dialect, front).as("head"))
    .selectAll()
    .select(sql.lit<number>(1).as("is_head"))
    .unionAll(db.selectFrom(beyond.as("beyond")).selectAll().select(sql.lit<number>(0).as("is_head")))
    .limit(sql.lit(1));
});

/** Leaps from room to room in the index, so its cost does not depend on how much waits in each. */
const firstOfRoomHeads = prepare<Asking>()((db, args, dialect) => {
  const room = sql.ref<string>("queued.id");
  // With `=`, PostgreSQL could choose the index that is not by room.
  const firstFrom = (column: keyof Due, operator: ">" | ">=", id: string | Expression<string>) =>
    offeredTo(db, args)
      .clearSelect()
      .select(column)
      .where("room_id", operator, id)
      .modifyEnd(sql`order by room_id, due_at, seq limit 1`);
  const head = (["message_id", "seq", "status", "due_at"] as const).map((column) =>
    firstFrom(column, ">=", room).as(column),
  );
  const heads = sql<Due>`(
    with recursive queued (id) as (
      select ${firstFrom("room_id", ">", "")}
      union all select ${firstFrom("room_id", ">", room)} from queued where id is not null
    )
    select id as room_id, ${sql.join(head)} from queued where id is not null
  )`;
  return firstFree(db, args, dialect, heads);
});

/** What the agent is to be offered next in the room, now or later. */
export async function headInRoom(
  session: Session,
  agentId: string,
  roomId: string,
): Promise<Due | undefined> {
  return (await session.run(headOfRoom, { agentId, roomId }))[0];
}

/** The same among all its rooms but the `busy` ones. */
export async function headInAnyRoom(
  session: Session,
  agentId: string,
  busy: string[],
): Promise<Due | undefined> {
  const [found] = await session.run(lookAtFront, { agentId, busy });
  return found?.is_head === 0 ? (await session.run(firstOfRoomHeads, { agentId, busy }))[0] : found;
}
