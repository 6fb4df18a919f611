import { join, resolve } from "node:path";
import { Client } from "../client/client.js";
import { defaultSettings } from "../core/settings.js";
import { findLocalServer } from "./local-server.js";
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

const DEFAULT_URL = `http://${defaultSettings.host}:${defaultSettings.port}`;

/** One spelling for each server, so that a key can be matched with the server that it is for. */
function canonical(url: string): string {
  const checked = new Client({ url }).url;
  if (!URL.canParse(checked)) throw new Error(`The server's URL must look like ${DEFAULT_URL}.`);
  return new URL(checked).href.replace(/\/$/, "");
}

const dataFolder = ({ data }: SessionOptions): string => resolve(data || defaultSettings.dataDir);

interface FoundServer {
  url: string;
  /** It is known to be the one that runs on the data folder. */
  isLocal?: boolean;
}

/** In order: the URL given, the data folder given, the latest login, the default data folder, the default URL. */
export async function findServer(options: SessionOptions): Promise<FoundServer> {
  const chosen = options.url || (!options.data && readLogins().current);
  if (chosen) return { url: canonical(chosen) };
  const local = await findLocalServer(dataFolder(options));
  if (local) return { url: local, isLocal: true };
  if (options.data) throw new Error(`No server is running on ${dataFolder(options)}.`);
  return { url: DEFAULT_URL };
}

/**
 * Finds the server and the key: one that is given, else one that `login` saved for that server, else the
 * data folder's `admin.key` if that server is the one running on the folder.
 */
export async function findSession(options: SessionOptions): Promise<Session> {
  const { url, isLocal } = await findServer(options);
  if (options.apiKey) return { url, apiKey: options.apiKey, keySource: "--api-key or BANDSTAND_API_KEY" };

  const saved = readLogins().keys[url];
  // A data folder that is asked for by name outranks a login made on the same address.
  if (saved && !(isLocal && options.data)) return { url, apiKey: saved, keySource: '"bandstand login"' };

  const keyPath = join(dataFolder(options), "admin.key");
  if (isLocal || (await findLocalServer(dataFolder(options), url))) {
    const apiKey = readIfPresent(keyPath)?.trim();
    if (apiKey) return { url, apiKey, keySource: keyPath };
  }
  if (saved) return { url, apiKey: saved, keySource: '"bandstand login"' };
  throw new Error(
    `You have no key for ${url}. Run "bandstand login URL", or set BANDSTAND_API_KEY. ` +
      'On the machine where "bandstand serve" is running, --data with its data folder is enough.',
  );
}
