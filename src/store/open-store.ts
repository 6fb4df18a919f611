import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Engine, EventListener, NodeOptions } from "./engine.js";
import { migrate } from "./migrate.js";

export interface StoreLocation {
  dataDir: string;
  /** With one, the workspace lives in PostgreSQL. Without, in a SQLite file in `dataDir`. */
  databaseUrl?: string | undefined;
}

export function sqlitePath(dataDir: string): string {
  return join(dataDir, "bandstand.db");
}

/** For commands that would mislead if they made an empty workspace in a mistyped folder. */
export function requireSqliteStore(dataDir: string): string {
  const path = sqlitePath(dataDir);
  if (!existsSync(path)) throw new Error(`There is no workspace in ${dataDir}. Name its folder with --data.`);
  return path;
}

/** Does not migrate. Loads only the driver that is needed, which keeps short commands quick. */
export async function connect(
  { dataDir, databaseUrl }: StoreLocation,
  onEvents: EventListener,
  node?: NodeOptions,
): Promise<Engine> {
  if (databaseUrl) {
    if (!/^postgres(ql)?:\/\//.test(databaseUrl)) {
      throw new Error("The database URL must start with postgres://. Leave it out to use SQLite.");
    }
    return (await import("./postgres/postgres-engine.js")).openPostgres(databaseUrl, onEvents, node);
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return (await import("./sqlite/sqlite-engine.js")).openSqlite(sqlitePath(dataDir), onEvents, node);
}

export async function openStore(
  location: StoreLocation,
  onEvents: EventListener,
  node?: NodeOptions,
): Promise<Engine> {
  const engine = await connect(location, onEvents, node);
  try {
    await migrate(engine);
    await engine.join();
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}
