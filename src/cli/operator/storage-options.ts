import { resolve } from "node:path";
import type { Command, Option } from "commander";
import { defaultSettings } from "../../core/settings.js";
import type { StoreLocation } from "../../store/open-store.js";
import { setting } from "../options.js";

export interface StorageOptions {
  data: string;
  databaseUrl?: string;
}

export const dataOption = (): Option =>
  setting("--data <dir>", "the data folder").default(defaultSettings.dataDir);

export function withStorageOptions(command: Command): Command {
  return command
    .addOption(dataOption())
    .addOption(
      setting("--database-url <url>", "keep the workspace in this PostgreSQL database, not in SQLite"),
    );
}

export function storeLocation({ data, databaseUrl }: StorageOptions): StoreLocation {
  return { dataDir: resolve(data || defaultSettings.dataDir), databaseUrl: databaseUrl || undefined };
}
