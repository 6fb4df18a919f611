import { join } from "node:path";
import { readJsonIfPresent, writePrivateFile } from "./private-file.js";
import { configFolder } from "./saved-logins.js";

interface KeyOwner {
  id: string;
  handle: string;
}

/** By server URL, then by handle. The id tells an agent from an earlier one of the same handle. */
type Entries = Record<string, Record<string, { id: string; api_key: string }>>;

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

  save({ id, handle }: KeyOwner, key: string): void {
    const entries = this.#read();
    this.#write({ ...entries, [this.url]: { ...entries[this.url], [handle]: { id, api_key: key } } });
  }

  /** Throws now if a key could not be saved later, by when it would be lost. */
  requireWritable(): void {
    this.#write(this.#read());
  }

  #read(): Entries {
    return readJsonIfPresent<Entries>(this.path) ?? {};
  }

  #write(entries: Entries): void {
    writePrivateFile(this.path, `${JSON.stringify(entries, null, 2)}\n`);
  }
}
