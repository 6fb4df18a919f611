import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { messageOf } from "../engine.js";
import { requireReadable } from "../migrate.js";
import { requireSqliteStore, sqlitePath } from "../open-store.js";
import { lockFolder } from "./folder-lock.js";
import { createPrivately } from "./private-file.js";

function sync(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function reading<Result>(path: string, use: (database: Database.Database) => Result): Result {
  const database = new Database(path, { readonly: true, fileMustExist: true });
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** Returns the format version of a sound workspace. */
function verify(path: string): number {
  try {
    return reading(path, (database) => {
      const verdict = database.pragma("integrity_check(1)", { simple: true });
      if (verdict !== "ok") throw new Error(String(verdict));
      return database.prepare("select max(version) from store_version").pluck().get() as number;
    });
  } catch (error) {
    throw new Error(`${path} is not a sound Bandstand workspace: ${messageOf(error)}`);
  }
}

/** Copies one moment of a store, while others go on writing. `target` appears only when it is whole. */
function copySnapshot(source: string, target: string, beforeReplacing: (copy: string) => void): void {
  const partial = `${target}.${process.pid}.partial`;
  try {
    reading(source, (database) => database.prepare("vacuum into ?").run(createPrivately(partial)));
    sync(partial);
    beforeReplacing(partial);
    renameSync(partial, target);
    sync(dirname(target));
  } finally {
    for (const suffix of ["", "-journal"]) rmSync(partial + suffix, { force: true });
  }
}

/** Takes no lock and changes nothing, so it works beside a server, and before an upgrade. */
export function backUp(dataDir: string, file: string, overwrite: boolean): void {
  const store = requireSqliteStore(dataDir);
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw new Error(`${file} is a folder. Give the name of a file.`);
  const isTheStore = ["", "-wal", "-shm"].some((suffix) => {
    const part = statSync(store + suffix, { throwIfNoEntry: false });
    return part && part.ino === existing?.ino && part.dev === existing.dev;
  });
  if (isTheStore) throw new Error(`${file} is the workspace itself. Choose another file.`);
  if (existing && !overwrite) throw new Error(`${file} exists. Choose another name, or add --force.`);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  copySnapshot(store, file, verify);
}

/** Returns where the workspace that was replaced is kept, if there was one. */
export function restore(dataDir: string, file: string, replace: boolean): string | undefined {
  if (!existsSync(file)) throw new Error(`${file} does not exist.`);
  requireReadable(verify(file));
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(dataDir);
  try {
    const store = sqlitePath(dataDir);
    const aside = `${store}.replaced-${new Date().toISOString().replace(/\D/g, "")}`;
    const hadWorkspace = existsSync(store);
    if (hadWorkspace && !replace) {
      throw new Error(`${dataDir} holds a workspace. Add --force to set it aside, or choose another folder.`);
    }
    copySnapshot(file, store, () => {
      // SQLite would replay a journal that was left behind into the restored file.
      for (const suffix of ["", "-wal", "-shm"]) {
        if (existsSync(store + suffix)) renameSync(store + suffix, aside + suffix);
      }
    });
    return hadWorkspace ? aside : undefined;
  } finally {
    unlock();
  }
}
