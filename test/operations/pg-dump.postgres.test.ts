import { join } from "node:path";
import { expect, test } from "vitest";
import { connectionStatus } from "../faults/cluster.js";
import { Actor } from "../support/actor.js";
import { temporaryFolder, temporaryStorage } from "../support/storage.js";
import { countRows, expectWhole, openWorkspace, writeFullWorkspace } from "./full-workspace.js";
import { runTool } from "./postgres-tools.js";

test("pg_dump of a running cluster and pg_restore, as the manual has them, bring back the whole workspace", async () => {
  const [original, copy] = [await temporaryStorage(), await temporaryStorage()];
  const record = await writeFullWorkspace(original);
  const file = join(temporaryFolder(), "bandstand.dump");
  const node = await openWorkspace(original, record.now);
  const socket = await new Actor(node, record.bot).connect();

  await runTool("pg_dump", "--format=custom", `--file=${file}`, original.databaseUrl);
  await runTool("pg_restore", "--single-transaction", "--no-owner", `--dbname=${copy.databaseUrl}`, file);

  expect(await countRows(copy)).toEqual(record.rows);
  await expectWhole(copy, record);
  // The copy names a node that is still running, but on another database.
  const restored = await openWorkspace(copy, record.now);
  expect(await connectionStatus(restored, record.alice, record.room, record.bot)).toBe("disconnected");
  expect(await socket.rest(), "the original's socket stays open").toEqual([]);
  await Promise.all([node.close(), restored.close()]);
});
