import { type Expression, sql } from "kysely";
import type { Session } from "../../store/engine.js";
import { prepare } from "../../store/prepared-query.js";
import { type Due, selectDueInRoom, selectOffered, workableRoom } from "./offers.js";

// Work that keeps its place has the lowest `due_at`, so one index probe finds the head of the line.
const inLine = (rows: number) => sql`order by due_at, seq limit ${sql.lit(rows)}`;

const headOfRoom = prepare<{ agentId: string; roomId: string }>()((db, { agentId, roomId }) =>
  selectDueInRoom(db, agentId, roomId).modifyEnd(inLine(1)),
);

/** How far the agent's whole line is read, before its rooms are asked one by one. */
const FRONT_ROWS = 100;

/** The first of some of an agent's deliveries that is in a room where it is free to work. */
function firstFree(candidates: (db: Session["db"], agentId: Expression<string>) => Expression<Due>) {
  return prepare<{ agentId: string; busy: string[] }>()((db, { agentId, busy }, { oneOf }) =>
    db
      .selectFrom(sql<Due>`${candidates(db, agentId)}`.as("candidates"))
      .selectAll()
      .where((eb) => eb.not(oneOf("room_id", busy)))
      .where((eb) => eb.exists(workableRoom(db, agentId, eb.ref("candidates.room_id"))))
      .modifyEnd(inLine(1)),
  );
}

const offeredTo = (db: Session["db"], agentId: Expression<string>) =>
  selectOffered(db).where("agent_id", "=", agentId);

const firstAtFront = firstFree((db, agentId) => offeredTo(db, agentId).modifyEnd(inLine(FRONT_ROWS)));

/** Leaps from room to room in the index, so its cost does not depend on how much waits in each. */
const firstOfRoomHeads = firstFree((db, agentId) => {
  const offered = offeredTo(db, agentId).clearSelect();
  const room = sql.ref<string>("queued.id");
  const roomAfter = (id: string | Expression<string>) =>
    offered.select("room_id").where("room_id", ">", id).orderBy("room_id").limit(sql.lit(1));
  const head = (["message_id", "seq", "status", "due_at"] as const).map((column) =>
    offered.select(column).where("room_id", "=", room).modifyEnd(inLine(1)).as(column),
  );
  return sql<Due>`(
    with recursive queued (id) as (
      select ${roomAfter("")} union all select ${roomAfter(room)} from queued where id is not null
    )
    select id as room_id, ${sql.join(head)} from queued where id is not null
  )`;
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
  const [head] = await session.run(firstAtFront, { agentId, busy });
  return head ?? (await session.run(firstOfRoomHeads, { agentId, busy }))[0];
}
