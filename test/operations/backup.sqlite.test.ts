import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sqlitePath } from "../../src/store/open-store.js";
import { startTraffic } from "../faults/traffic.js";
import { Actor } from "../support/actor.js";
import { bandstand, serve } from "../support/processes.js";
import { temporaryFolder, temporaryStorage } from "../support/storage.js";
import { countRows, expectWhole, openWorkspace, writeFullWorkspace } from "./full-workspace.js";

const run = (command, file, { dataDir }, ...flags) => bandstand([command, file, "--data", dataDir, ...flags]);
const backupFile = () => join(temporaryFolder(), "nightly backups", "it's monday.db");

async function workspaceOf(handle) {
  const storage = await temporaryStorage();
  const server = await openWorkspace(storage);
  const user = await server.addUser(handle);
  await server.close();
  return { storage, user };
}

async function knows(storage, user) {
  const server = await openWorkspace(storage);
  const { status } = await new Actor(server, user).get("/me/profile");
  await server.close();
  return status === 200;
}

function expectRefusal({ code, stderr }, reason) {
  expect(stderr).toContain(reason);
  expect(code).toBe(1);
}

test("a workspace with rows in every table comes back whole from one private file", async () => {
  const [original, copy, file] = [await temporaryStorage(), await temporaryStorage(), backupFile()];
  const record = await writeFullWorkspace(original);

  expect(await run("backup", file, original)).toMatchObject({ code: 0, stderr: "" });
  expect(await run("restore", file, copy)).toMatchObject({ code: 0, stderr: "" });

  expect(readdirSync(dirname(file))).toEqual(["it's monday.db"]);
  for (const path of [file, sqlitePath(copy.dataDir)]) expect(statSync(path).mode & 0o077).toBe(0);
  expect(await countRows(copy)).toEqual(record.rows);
  await expectWhole(copy, record);
});

test("a backup of a busy server holds all that was acknowledged before it, and disturbs nothing", async () => {
  const [original, copy, file] = [await temporaryStorage(), await temporaryStorage(), backupFile()];
  const server = await serve(original, ["--rate-limit", "0"]);
  const owner = await server.user("owner");
  const traffic = await startTraffic([server], owner);
  const [room] = traffic.rooms;
  const acknowledged = [...room.acknowledged];

  expect((await run("backup", file, original)).code).toBe(0);

  await traffic.verify();
  expect(traffic.statuses).not.toContain(503);
  await run("restore", file, copy);
  const restored = new Actor(await serve(copy), owner);
  for (const { id } of acknowledged) await restored.must("GET", `/me/chats/${room.id}/messages/${id}`);
  const { data } = await restored.get(`/me/chats/${room.id}/participants`);
  expect(data.find(({ id }) => id === room.agent.id).connection_status).toBe("disconnected");
});

test("backup replaces a file only with --force, never the workspace, and invents no workspace", async () => {
  const { storage } = await workspaceOf("alice");
  const file = join(temporaryFolder(), "precious");
  writeFileSync(file, "precious");

  expectRefusal(await run("backup", file, storage), "add --force");
  expectRefusal(await run("backup", sqlitePath(storage.dataDir), storage, "--force"), "the workspace itself");
  expectRefusal(await run("backup", file, await temporaryStorage(), "--force"), "There is no workspace");
  expectRefusal(await run("backup", file, storage, "--database-url", "postgres://127.0.0.1:1/x"), "pg_dump");
  expect(readFileSync(file, "utf8")).toBe("precious");

  expect((await run("backup", file, storage, "--force")).code).toBe(0);
  expect(readFileSync(file, "latin1")).toMatch(/^SQLite format 3/);
});

test("restore waits for the server to stop and for --force, and keeps what it replaces", async () => {
  const [saved, current, file] = [await workspaceOf("alice"), await temporaryStorage(), backupFile()];
  await run("backup", file, saved.storage);
  const server = await serve(current);
  const bob = await server.user("bob");

  expectRefusal(await run("restore", file, current, "--force"), "server is running");
  // Leaves its last commits in the journal, which must go aside with its file.
  await server.stop("SIGKILL");
  expectRefusal(await run("restore", file, current), "Add --force");
  const { stdout } = await run("restore", file, current, "--force");

  expect([await knows(current, saved.user), await knows(current, bob)]).toEqual([true, false]);
  await run("restore", /kept as (.+)\.\n/.exec(stdout)[1], current, "--force");
  expect([await knows(current, saved.user), await knows(current, bob)]).toEqual([false, true]);
});

test("restore refuses a file that is cut short, empty or something else, and changes nothing", async () => {
  const { storage, user } = await workspaceOf("alice");
  const file = backupFile();
  await run("backup", file, storage);
  const whole = readFileSync(file);

  for (const bytes of [whole.subarray(0, whole.length / 2), "", "PGDMP and so on"]) {
    writeFileSync(file, bytes);
    expectRefusal(await run("restore", file, storage, "--force"), "not a sound Bandstand workspace");
  }
  expect(await knows(storage, user)).toBe(true);
});
