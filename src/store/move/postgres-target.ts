import { sql } from "kysely";
import type { SaveTarget, Writer } from "../engine.js";
import { type Row, TableDigest } from "./table-digest.js";

/** What one statement carries at most, which keeps memory flat. */
export const CHUNK = { rows: 2000, length: 4 * 1024 * 1024 };

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The PostgreSQL side of a move. It reads the schema from the catalogue, and so knows no table by name. */
export class PostgresTarget {
  constructor(readonly writer: Writer) {}

  async tables(): Promise<string[]> {
    const rows = await this.#rows("select tablename from pg_tables where schemaname = current_schema()");
    return rows.map(({ tablename }) => tablename as string);
  }

  async hasRows(table: string): Promise<boolean> {
    return (await this.#rows(`select from ${quoted(table)} limit 1`)).length > 0;
  }

  /** Runs `fill` without foreign keys or triggers, so that rows go in as they are and in any order. */
  async unchecked(tables: string[], fill: () => Promise<void>): Promise<void> {
    const keys = await this.#rows(`
      select format('alter table %s drop constraint %I', conrelid::regclass, conname) as lift,
        format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as restore
      from pg_constraint
      where contype = 'f' and connamespace = (select oid from pg_namespace where nspname = current_schema())`);
    const run = (statements: unknown[]): Promise<void> => this.writer.execute(statements.join(";"));
    await run(keys.map(({ lift }) => lift));
    // A migration may have put in rows of its own, which the source has too.
    await run(tables.map((table) => `alter table ${table} disable trigger user; delete from ${table}`));
    await fill();
    await run(tables.map((table) => `alter table ${table} enable trigger user; analyze ${table}`));
    await run(keys.map(({ restore }) => restore));
  }

  insert(table: string, rows: Row[]): Promise<void> {
    return this.writer.saveMany({ table } as SaveTarget, rows as never[]);
  }

  async digest(table: string, columns: string[], largestRowLength: number): Promise<TableDigest> {
    const digest = new TableDigest();
    const count = Math.min(CHUNK.rows, Math.ceil(CHUNK.length / largestRowLength));
    await this.writer.execute(
      `declare copied no scroll cursor for select ${columns.map(quoted)} from ${table}`,
    );
    for (let rows: Row[] | undefined; rows?.length !== 0; ) {
      rows = await this.#rows(`fetch ${count} from copied`);
      for (const row of rows) digest.add(row);
    }
    await this.writer.execute("close copied");
    return digest;
  }

  async #rows(text: string): Promise<Row[]> {
    return (await sql.raw<Row>(text).execute(this.writer.db)).rows;
  }
}
