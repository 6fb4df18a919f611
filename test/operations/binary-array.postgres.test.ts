import { sql } from "kysely";
import { expect, test } from "vitest";
import { openDirectly } from "../support/seed.js";
import { temporaryStorage } from "../support/storage.js";

async function saveAndRead(rows) {
  const engine = await openDirectly({ storage: await temporaryStorage() });
  await engine.transact("exclusive", async (tx) => {
    await tx.execute("create table samples (id bigint, number bigint, words text, bytes bytea, unused text)");
    await tx.saveMany({ table: "samples" }, rows);
    return [];
  });
  return (await sql`select * from samples order by id`.execute(engine.reader.db)).rows;
}

test("rows that are saved together read back the same, at the edges of each type", async () => {
  const numbers = [
    null,
    0,
    -1,
    2 ** 31,
    2 ** 32,
    -(2 ** 32) - 1,
    Number.MAX_SAFE_INTEGER,
    Number.MIN_SAFE_INTEGER,
  ];
  const words = ["", null, "NULL", '{"a,b"}\\', "東京😀é", "\r\n\t", "東".repeat(100_000), " "];
  const bytes = [Buffer.alloc(0), Buffer.from([0, 255, 92]), null];
  const rows = numbers.map((number, id) => ({
    id,
    number,
    words: words[id],
    bytes: bytes[id % 3],
    unused: null,
  }));

  expect(await saveAndRead(rows)).toEqual(rows);
});

test("a fraction is refused, not rounded", async () => {
  await expect(saveAndRead([{ id: 1.5 }])).rejects.toThrow("1.5 does not fit an integer column");
});
