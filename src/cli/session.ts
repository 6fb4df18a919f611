import { resolve } from "node:path";
import { Client } from "../client/client.js";
import { defaultSettings } from "../core/settings.js";
import {
  adminKeyPath,
  DEFAULT_URL,
  findLocalServer,
  type LocalServer,
  listLocalServers,
} from "./local-server.js";
import { readIfPresent } from "./private-file.js";
import { readLogins } from "./saved-logins.js";
import type { SessionOptions } from "./session-options.js";

/** A server, and the key to use there. */
export interface Session {
  url: string;
  apiKey: string;
  /** Where the key came from, for messages. */
  keySource: string;
}

/** One spelling for each server, so that a key can be matched with the server that it is for. */
function canonical(url: string): string {
  const checked = new Client({ url }).url;
  if (!URL.canParse(checked)) throw new Error(`The server's URL must look like ${DEFAULT_URL}.`);
  return new URL(checked).href.replace(/\/$/, "");
}

const dataFolder = ({ data }: SessionOptions): string => resolve(data || defaultSettings.dataDir);

/** The server on the data folder given or, with none, on the default one or else the only one that this user runs. */
async function localServer(options: SessionOptions, expectedUrl?: string): Promise<LocalServer | undefined> {
  const dataDir = dataFolder(options);
  const url = await findLocalServer(dataDir, expectedUrl);
  if (url || options.data) return url ? { url, dataDir } : undefined;
  const servers = await listLocalServers(expectedUrl);
  if (servers.length < 2) return servers[0];
  const urls = servers.map((server) => server.url).join(", ");
  throw new Error(`You run several servers on this machine: ${urls}. Choose one with --url or --data.`);
}

/** In order: the URL given, the data folder given, the latest login, a server on this machine, the default URL. */
export async function findServer(options: SessionOptions): Promise<{ url: string; dataDir?: string }> {
  const chosen = options.url || (!options.data && readLogins().current);
  if (chosen) return { url: canonical(chosen) };
  const local = await localServer(options);
  if (!local && options.data) throw new Error(`No server is running on ${dataFolder(options)}.`);
  return local ?? { url: DEFAULT_URL };
}

/**
 * Finds the server and the key: one that is given, else one that `login` saved for that server, else the
 * `admin.key` in that server's own data folder.
 */
export async function findSession(options: SessionOptions): Promise<Session> {
  const { url, dataDir } = await findServer(options);
  if (options.apiKey) return { url, apiKey: options.apiKey, keySource: "--api-key or BANDSTAND_API_KEY" };

  const saved = readLogins().keys[url];
  // A data folder that is asked for by name outranks a login made on the same address.
  if (saved && !(dataDir && options.data)) return { url, apiKey: saved, keySource: '"bandstand login"' };

  const folder = dataDir ?? (await localServer(options, url))?.dataDir;
  const keyPath = folder && adminKeyPath(folder);
  const apiKey = keyPath && readIfPresent(keyPath)?.trim();
  if (keyPath && apiKey) return { url, apiKey, keySource: keyPath };
  if (saved) return { url, apiKey: saved, keySource: '"bandstand login"' };
  const advice = folder
    ? `Its folder ${folder} has no admin.key, which only a workspace's first start writes. "bandstand user add HANDLE --admin" on its store makes a key.`
    : 'On the machine where "bandstand serve" is running, --data with its data folder is enough.';
  throw new Error(
    `You have no key for ${url}. Run "bandstand login URL", or set BANDSTAND_API_KEY. ${advice}`,
  );
}
