import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { App } from "../core/app.js";
import { defaultSettings } from "../core/settings.js";
import type { StoreLocation } from "../store/open-store.js";

export interface StorageOptions {
  data: string;
  databaseUrl?: string;
}

/** A flag that can also be set as `BANDSTAND_` and its name. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`BANDSTAND_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function withStorageOptions(command: Command): Command {
  return command
    .addOption(setting("--data <dir>", "the data folder").default(defaultSettings.dataDir))
    .addOption(
      setting("--database-url <url>", "keep the workspace in this PostgreSQL database, not in SQLite"),
    );
}

export function storeLocation({ data, databaseUrl }: StorageOptions): StoreLocation {
  return { dataDir: resolve(data || defaultSettings.dataDir), databaseUrl: databaseUrl || undefined };
}

/** Opens the store for one command. It works whether or not a server is running on it. */
export async function withApp<Result>(
  options: StorageOptions,
  use: (app: App) => Promise<Result>,
): Promise<Result> {
  const [{ openApp, silentLog }, { systemClock }] = await Promise.all([
    import("../core/app.js"),
    import("../core/clock.js"),
  ]);
  const app = await openApp({ ...defaultSettings, ...storeLocation(options) }, systemClock, silentLog);
  try {
    return await use(app);
  } finally {
    await app.close();
  }
}
