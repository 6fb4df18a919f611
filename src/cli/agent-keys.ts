import { join } from "node:path";
import { makeFolderFor, readJsonIfPresent, writePrivateFile } from "./private-file.js";
import { configFolder } from "./saved-logins.js";

interface KeyOwner {
  id: string;
  handle: string;
}

/** By server URL, then by handle. The id tells an agent from an earlier one of the same handle. */
type Entries = Record<string, Record<string, { id: string; api_key: string }>>;

/** They outlast the 10 seconds after which a killed process's lock is taken over. */
const LOCK_RETRIES = { retries: 300, factor: 1, minTimeout: 40, randomize: true };

/** The keys of agents that were made from this machine. The server cannot show a key a second time. */
export class AgentKeys {
  constructor(
    readonly url: string,
    readonly path = join(configFolder(), "agent-keys.json"),
  ) {}

  find({ id, handle }: KeyOwner): string | undefined {
    const entry = this.#read()[this.url]?.[handle];
    return entry?.id === id ? entry.api_key : undefined;
  }

  save({ id, handle }: KeyOwner, key: string): Promise<void> {
    return this.#update((entries) => ({
      ...entries,
      [this.url]: { ...entries[this.url], [handle]: { id, api_key: key } },
    }));
  }

  /** Rejects now if a key could not be saved later, by when it would be lost. */
  requireWritable(): Promise<void> {
    return this.#update((entries) => entries);
  }

  #read(): Entries {
    return readJsonIfPresent<Entries>(this.path) ?? {};
  }

  /** Under a lock, because a script starts its runners together and each would write over the others' keys. */
  async #update(change: (entries: Entries) => Entries): Promise<void> {
    const { lock } = await import("proper-lockfile");
    makeFolderFor(this.path);
    const unlock = await lock(this.path, { realpath: false, retries: LOCK_RETRIES });
    try {
      writePrivateFile(this.path, `${JSON.stringify(change(this.#read()), null, 2)}\n`);
    } finally {
      await unlock();
    }
  }
}
