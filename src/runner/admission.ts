import { LRUCache } from "lru-cache";
import { senderOf } from "../client/agent/addressing.js";
import type { Turn } from "../client/index.js";
import { limits } from "../contract/limits.js";

/** Handles of the people and agents who may use the program, besides the owner and the owner's agents. */
export type Allowed = readonly string[] | "anyone";

const REMEMBERED = 1000;

/** Decides whose mentions may start work on this machine. */
export class Admission {
  /** By id. A handle never changes, and an agent's begins with its owner's. */
  readonly #handles = new LRUCache<string, string>({ max: REMEMBERED });
  readonly #agentsTold = new LRUCache<string, true>({ max: REMEMBERED });

  constructor(readonly allowed: Allowed) {}

  /** Resolves to nothing, once the sender has been told so, if the turn must not run. */
  async admit(turn: Turn): Promise<{ sender: string | undefined } | undefined> {
    const [owner] = turn.me.handle.split("/");
    const id = senderOf(turn.message);
    const sender = id === turn.me.owner_uuid ? owner : await this.#handleOf(turn, id);
    const isOwn = sender !== undefined && sender.split("/")[0] === owner;
    if (isOwn || this.allowed === "anyone" || (sender && this.allowed.includes(sender))) return { sender };
    if (!turn.message.metadata.nudge) await this.#refuse(turn, owner as string);
    return undefined;
  }

  async #handleOf(turn: Turn, id: string): Promise<string | undefined> {
    const handle =
      this.#handles.get(id) ??
      (await turn.participants()).find((each) => each.id === id)?.handle ??
      (await handleOfPeer(turn, id));
    if (handle) this.#handles.set(id, handle);
    return handle;
  }

  async #refuse(turn: Turn, owner: string): Promise<void> {
    const text =
      `I did not act on this. I run on the machine of ${owner}, and take work only from ${owner} and their agents. ` +
      "My owner can let you in with the --allow flag.";
    const key = turn.roomId + turn.sender.id;
    // Two agents that each refuse the other would never stop waking each other.
    if (this.#agentsTold.has(key)) await turn.note(text);
    else await turn.reply(text);
    if (turn.sender.type === "Agent") this.#agentsTold.set(key, true);
  }
}

/** For a sender who has left the room since. */
async function handleOfPeer({ client, signal }: Turn, id: string): Promise<string | undefined> {
  const query = { page_size: limits.page_size };
  for await (const peer of client.paginate("GET /agent/peers", { query, signal }))
    if (peer.id === id) return peer.handle;
  return undefined;
}
