import { join } from "node:path";
import envPaths from "env-paths";
import { readJsonIfPresent, writePrivateFile } from "./private-file.js";

export interface SavedLogins {
  /** The server of the latest login. */
  current?: string | undefined;
  /** By the URL of the server that each is for. */
  keys: Record<string, string>;
}

/** This user's own folder for keys. */
export function configFolder(): string {
  return process.env.BANDSTAND_CONFIG_DIR || envPaths("bandstand", { suffix: "" }).config;
}

export const loginsPath = (): string => join(configFolder(), "logins.json");

export function readLogins(): SavedLogins {
  return { keys: {}, ...readJsonIfPresent<SavedLogins>(loginsPath()) };
}

export function saveLogins(logins: SavedLogins): void {
  writePrivateFile(loginsPath(), `${JSON.stringify(logins, null, 2)}\n`);
}
