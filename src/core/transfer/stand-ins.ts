import type { ActorType } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { MENTION_TOKEN } from "../../contract/mention-scan.js";
import type { Session } from "../../store/engine.js";
import type { ActorRow } from "../../store/tables/identity.js";
import type { App, Tx } from "../app.js";
import { invalid } from "../errors.js";
import { newActor } from "../identity/actors.js";
import { tokenFor } from "../messages/mention-text.js";

const ERASED_AT_ONCE = 50;

/**
 * Whoever a file names gets an actor with that name and nothing else: no handle, key, owner or seat.
 * So no imported row can come from, or call on, a person or agent of this server, whatever ids the file has.
 */
export class StandIns {
  readonly #ids = new Map<string, string>();
  #unsaved: { actor: ActorRow; sourceId: string | null }[] = [];

  constructor(
    readonly app: App,
    readonly roomId: string,
  ) {}

  idFor(sourceId: string | null, givenName: string | null | undefined, type: ActorType): string {
    const name = givenName ?? "Unknown";
    const key = `${sourceId} ${name}`;
    const known = this.#ids.get(key);
    if (known) return known;
    if (this.#ids.size === limits.import_participants) {
      throw invalid("/messages", `names more than the limit of ${limits.import_participants} participants`);
    }
    const actor = newActor(this.app, { type, name, origin: "imported", registry_access: 0 });
    this.#ids.set(key, actor.id);
    this.#unsaved.push({ actor, sourceId });
    return actor.id;
  }

  /** Returns a write that stores those made since the last call. */
  takeUnsaved(): (tx: Tx) => Promise<void> {
    const fresh = this.#unsaved.splice(0);
    return async (tx) => {
      await tx.saveMany(
        { table: "actors" },
        fresh.map(({ actor }) => actor),
      );
      await tx.saveMany(
        { table: "imported_actors" },
        fresh.map(({ actor, sourceId }) => ({
          room_id: this.roomId,
          actor_id: actor.id,
          source_id: sourceId,
        })),
      );
    };
  }
}

/** For each of a room's stand-ins, the id that its file gave. */
export async function loadSourceIds({ db }: Session, roomId: string): Promise<Map<string, string | null>> {
  const rows = await db.selectFrom("imported_actors").selectAll().where("room_id", "=", roomId).execute();
  return new Map(rows.map(({ actor_id, source_id }) => [actor_id, source_id]));
}

export function swapMentionTokens(content: string, ids: ReadonlyMap<string, string | null>): string {
  return content.replace(MENTION_TOKEN, (token, id: string) => {
    const other = ids.get(id.toLowerCase());
    return other ? tokenFor(other) : token;
  });
}

/** Erases a bounded part of a deleted room's stand-ins, and resolves to whether it found any. */
export async function eraseSomeStandIns({ db }: Tx, roomId: string): Promise<boolean> {
  const some = db.selectFrom("imported_actors").select("actor_id").where("room_id", "=", roomId);
  const erased = db.deleteFrom("actors").where("id", "in", some.limit(ERASED_AT_ONCE));
  return (await erased.executeTakeFirstOrThrow()).numDeletedRows > 0;
}
