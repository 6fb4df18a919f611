import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { StoreUnavailableError } from "../../src/store/engine.js";
import { Lookup } from "../../src/store/lookup.js";
import { openStore, sqlitePath } from "../../src/store/open-store.js";
import { backUp, restore } from "../../src/store/sqlite/backup.js";
import { Actor } from "../support/actor.js";
import { temporaryFolder } from "../support/storage.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";

function countInFile(dataDir, rows) {
  const database = new Database(sqlitePath(dataDir), { readonly: true });
  try {
    return database.prepare(`select count(*) from ${rows}`).pluck().get();
  } finally {
    database.close();
  }
}

test("a backup holds messages and marks that are committed, but not yet filed", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const done = await alice.say(room, "First", bot);
  const waiting = await alice.say(room, "Second", bot);
  await bot.mark(room, done, "processing", "processed");
  const { dataDir } = workspace.storage;
  const [file, restored] = ["backup.db", "data"].map((name) => join(temporaryFolder(), name));

  backUp(dataDir, file, false);

  expect(countInFile(dataDir, "messages where type = 'text'")).toBe(0);
  restore(restored, file, false);
  const again = new Actor(await startWorkspace({ dataDir: restored }), bot);
  const queue = await again.must("GET", `/agent/chats/${room}/messages?status=processed`);
  expect(queue.map(({ id }) => id)).toEqual([done]);
  expect((await again.next(room)).id).toBe(waiting);
});

test("a server that stops leaves every row in its table", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  await alice.say(room, "Hello", bot);

  await workspace.stop();

  expect(countInFile(workspace.storage.dataDir, "staged_writes")).toBe(0);
  expect(countInFile(workspace.storage.dataDir, "messages where type = 'text'")).toBe(1);
});

const MESSAGES = ["m1", "m2", "m3"];
const lookup = new Lookup("deliveries");
const updating = (...update) => ({
  table: "deliveries",
  onConflict: { key: ["message_id", "agent_id"], update },
});
const keyOf = (row) => `${row.message_id} ${row.agent_id}`;
const sorted = (rows) => [...rows].sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
const allRows = async ({ db }) => sorted(await db.selectFrom("deliveries").selectAll().execute());
const blank = {
  ...{ room_id: "r", seq: 1, status: "pending", due_at: 0, withheld: null, offers: 0, spins: 0 },
  ...{ spin_started_at: 0, attempt_count: 0, attempts: "[]", delivered_at: null, changed_at: 0 },
};

const save = fc.record({
  key: fc.record({ message_id: fc.constantFrom(...MESSAGES), agent_id: fc.constantFrom("a", "b") }),
  change: fc.oneof(
    fc.record({ offers: fc.nat() }),
    fc.record({ due_at: fc.option(fc.nat()) }),
    // The last is too long to be staged.
    fc.record({ attempts: fc.constantFrom('["é\\n😀"]', "[1]", "x".repeat(9000)) }),
  ),
  thenQueries: fc.constantFrom(false, false, false, true),
});
const write = fc.record({
  by: fc.constantFrom("batch", "batch", "batch", "batch", "action", "command"),
  saves: fc.array(save, { maxLength: 4 }),
  fails: fc.constantFrom(false, false, false, true),
  isRacedByRead: fc.constantFrom(false, false, true),
});
const step = fc.oneof(
  { arbitrary: write, weight: 4 },
  fc.constantFrom("server reads", "command reads", "server dies"),
);

const node = { id: "node", leaseMs: 1000, onLost() {}, onRegained() {}, onPeersGone() {} };

class Rig {
  committed = new Map();

  async open(dataDir) {
    this.dataDir = dataDir;
    this.server = await openStore({ dataDir }, () => {}, node);
    this.command = await openStore({ dataDir }, () => {});
  }

  async close() {
    await this.server.close();
    await this.command.close();
  }

  /** Goes on from the files as they are now, without the filing that `close` does. */
  async die() {
    const copy = temporaryFolder();
    for (const suffix of ["", "-wal"]) cpSync(sqlitePath(this.dataDir) + suffix, sqlitePath(copy) + suffix);
    await this.close();
    await this.open(copy);
  }

  async write({ by, saves, fails, isRacedByRead }) {
    const before = sorted(this.committed.values());
    const rows = new Map(this.committed);
    const engine = by === "command" ? this.command : this.server;
    let racing: Promise<unknown> | undefined;
    const outcome = engine.transact(by === "action" ? "exclusive" : "shared", async (tx) => {
      for (const { key, change, thenQueries } of saves) {
        const stored = rows.get(keyOf(key));
        const row = { ...(stored ?? { ...key, ...blank }), ...change };
        await tx.saveMany(stored ? updating(...Object.keys(change)) : { table: "deliveries" }, [row]);
        rows.set(keyOf(key), row);
        if (thenQueries) expect(await allRows(tx)).toEqual(sorted(rows.values()));
      }
      expect(sorted(await tx.run(lookup, { ids: MESSAGES }))).toEqual(sorted(rows.values()));
      if (isRacedByRead) racing = engine.reader.run(lookup, { ids: MESSAGES }).then(sorted);
      if (fails) throw new Error("Refused");
      return [];
    });
    if (fails) await expect(outcome).rejects.toThrow("Refused");
    else await outcome.then(() => (this.committed = rows));
    if (racing) expect([before, sorted(this.committed.values())]).toContainEqual(await racing);
  }

  async check(engine) {
    expect(await allRows(engine.reader)).toEqual(sorted(this.committed.values()));
  }
}

test("every reader sees exactly what is committed, through rollbacks, commands and crashes", async () => {
  const history = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    const rig = new Rig();
    await rig.open(temporaryFolder());
    try {
      for (const next of steps) {
        if (next === "server reads") await rig.check(rig.server);
        else if (next === "command reads") await rig.check(rig.command);
        else if (next === "server dies") await rig.die();
        else await rig.write(next);
      }
      await rig.check(rig.server);
    } finally {
      await rig.close();
    }
  });
  await fc.assert(history, { seed: 1, numRuns: 60 });
});

test("while another program holds the lock, a read of staged rows fails plainly, and works afterwards", async () => {
  const rig = new Rig();
  await rig.open(temporaryFolder());
  onTestFinished(() => rig.close());
  const batch = (work) => rig.server.transact("shared", (tx) => work(tx).then(() => []));
  const rows = [{ message_id: "m1", agent_id: "a", ...blank }];
  await batch((tx) => sql`pragma busy_timeout = 0`.execute(tx.db));
  await batch((tx) => tx.saveMany({ table: "deliveries" }, rows));
  const other = new Database(sqlitePath(rig.dataDir)).exec("begin immediate");

  await expect(allRows(rig.server.reader)).rejects.toThrow(StoreUnavailableError);
  await expect(batch(async () => {})).rejects.toThrow(StoreUnavailableError);
  other.close();

  expect(await allRows(rig.server.reader)).toEqual(rows);
});
