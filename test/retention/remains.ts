import { sql } from "kysely";

/** The tables in which some row holds one of these strings, found with no knowledge of the schema. */
export async function tablesHolding({ reader }, ...strings) {
  const found = [];
  for (const { name } of await reader.db.introspection.getTables()) {
    const { rows } = await sql`select * from ${sql.table(name)}`.execute(reader.db);
    const values = rows.flatMap(Object.values).map(String);
    if (values.some((value) => strings.some((string) => value.includes(string)))) found.push(name);
  }
  return found.sort();
}

export async function rowCount({ reader }, table) {
  return (await sql`select count(*) as count from ${sql.table(table)}`.execute(reader.db)).rows[0].count;
}
