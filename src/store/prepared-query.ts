import { type Compilable, type Expression, type Kysely, sql } from "kysely";
import type { Dialect, Session } from "./engine.js";
import type { Tables } from "./tables/index.js";

class Slot {
  constructor(readonly name: string) {}
}

export type Slots<Args> = { [Name in keyof Args]-?: Expression<Args[Name]> };
type Builder<Args, Row> = (db: Kysely<Tables>, args: Slots<Args>, dialect: Dialect) => Compilable<Row>;

const slots = new Proxy({}, { get: (_, name: string) => sql.val(new Slot(name)) });

export interface BoundQuery {
  sql: string;
  parameters: unknown[];
}

/** A query that is built once for each dialect, and then only has its arguments filled in. */
export class PreparedQuery<Args, Row> {
  readonly #build: Builder<Args, Row>;
  readonly #compiled: Partial<Record<Dialect["name"], { sql: string; parameters: readonly unknown[] }>> = {};

  constructor(build: Builder<Args, Row>) {
    this.#build = build;
  }

  bind({ db, dialect }: Session, args: Args): BoundQuery {
    this.#compiled[dialect.name] ??= this.#build(db, slots as Slots<Args>, dialect).compile();
    const { sql, parameters } = this.#compiled[dialect.name] as BoundQuery;
    return {
      sql,
      parameters: parameters.map((value) => (value instanceof Slot ? args[value.name as keyof Args] : value)),
    };
  }
}

/**
 * @example
 * const roomById = prepare<{ id: string }>()((db, { id }) =>
 *   db.selectFrom("rooms").selectAll().where("id", "=", id),
 * );
 * const [room] = await session.run(roomById, { id });
 */
export function prepare<Args>(): <Row>(build: Builder<Args, Row>) => PreparedQuery<Args, Row> {
  return (build) => new PreparedQuery(build);
}
