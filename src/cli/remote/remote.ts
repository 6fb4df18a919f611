import type { Client } from "../../client/client.js";
import { NotFoundError } from "../../client/errors.js";
import type { AgentIdentity, OwnedAgent, Peer, Profile } from "../../contract/identity.js";
import { limits } from "../../contract/limits.js";
import type { HistoryRow } from "../../contract/messages.js";
import type { Participant, Role, Room, RoomDetails } from "../../contract/rooms.js";
import { foldName, isId, listOf, pickActor, pickRoom } from "../../core/names.js";
import { quickClient } from "../quick-client.js";
import type { Session } from "../session.js";
import type { Output } from "./output.js";

export const FULL_PAGES = { limit: limits.page_size };
const FULL_NUMBERED_PAGES = { page_size: limits.page_size };

/** The first `most` items. No page beyond them is read. */
export async function collect<Item>(items: AsyncIterable<Item>, most = Infinity): Promise<Item[]> {
  const taken: Item[] = [];
  if (most > 0) for await (const item of items) if (taken.push(item) >= most) break;
  return taken;
}

export function agentsOf(client: Client): Promise<OwnedAgent[]> {
  return collect(client.paginate("GET /me/agents", { query: { ...FULL_PAGES, sort: "name" } }));
}

/** A server as the commands use it: by titles, names and handles as well as by ids. */
export class Remote {
  readonly client: Client;
  readonly root: "agent" | "me";

  constructor(
    readonly session: Session,
    readonly output: Output,
  ) {
    // Someone is waiting, so a server that is down is reported soon.
    this.client = quickClient({ ...session, retries: 2 });
    this.root = session.apiKey.trim().startsWith("band_a_") ? "agent" : "me";
  }

  requirePerson(what: string): void {
    if (this.root === "me") return;
    throw new Error(
      `${what} needs a person's key, and the one from ${this.session.keySource} is an agent's.`,
    );
  }

  async me(): Promise<Profile | AgentIdentity> {
    return (await this.client.request(this.root === "me" ? "GET /me/profile" : "GET /agent/me")).data;
  }

  rooms(title?: string): AsyncGenerator<RoomDetails> {
    return this.client.paginate("GET /me/chats", { query: { ...FULL_PAGES, title, sort_by: "updated_at" } });
  }

  async room(given: string): Promise<Room> {
    if (isId(given))
      return (await this.client.request(`GET /${this.root}/chats/{id}`, { params: { id: given } })).data;
    const isPerson = this.root === "me";
    const rooms: (Room & { status?: string })[] = await (isPerson
      ? collect(this.rooms(given))
      : collect(this.client.paginate("GET /agent/chats", { query: FULL_NUMBERED_PAGES })));
    const alike = rooms.filter(({ title }) => foldName(title) === foldName(given));
    const room = pickRoom(
      given,
      alike.map((each) => ({ status: "active", ...each })),
    );
    if (room) return room;
    const titles = (isPerson ? await collect(this.rooms(), 10) : rooms).map(({ title }) => `"${title}"`);
    const message = `You are in no room called "${given}". Your latest rooms: ${listOf(titles)}.`;
    throw new NotFoundError(404, { code: "not_found", message });
  }

  /** Whether the title would also mean an active room other than this one. */
  async isTitleTaken(title: string, ownId?: string): Promise<boolean> {
    const alike = title.trim() ? await collect(this.rooms(title)) : [];
    return alike.some(({ id, status }) => status === "active" && id !== ownId);
  }

  async requireFreeTitle(title: string, ownId?: string): Promise<void> {
    if (!(await this.isTitleTaken(title, ownId))) return;
    throw new Error(`You are already in a room called "${title}". A second would make the title ambiguous.`);
  }

  async rename(id: string, title: string): Promise<RoomDetails> {
    return (await this.client.request("PATCH /me/chats/{id}", { params: { id }, body: { chat: { title } } }))
      .data;
  }

  participants(chat_id: string): Promise<Participant[]> {
    const input = { params: { chat_id }, query: FULL_PAGES };
    return collect<Participant>(
      this.client.paginate(`GET /${this.root}/chats/{chat_id}/participants`, input),
    );
  }

  async addParticipant(chat_id: string, participant_id: string, role?: Role): Promise<Participant> {
    const input = { params: { chat_id }, body: { participant: { participant_id, role } } };
    return (await this.client.request("POST /me/chats/{chat_id}/participants", input)).data;
  }

  async setRole(chat_id: string, id: string, role: Role): Promise<Participant> {
    const input = { params: { chat_id, id }, body: { participant: { role } } };
    return (await this.client.request("PATCH /me/chats/{chat_id}/participants/{id}", input)).data;
  }

  agents(): Promise<OwnedAgent[]> {
    return agentsOf(this.client);
  }

  async agent(given: string): Promise<OwnedAgent> {
    return pickActor(given, await this.agents(), "your agents");
  }

  peers(): Promise<Peer[]> {
    return collect(this.client.paginate("GET /me/peers", { query: FULL_NUMBERED_PAGES }));
  }

  /** A room's rows after a time, oldest first. */
  async *rowsSince(chat_id: string, time: string | undefined, filter: RowFilter): AsyncGenerator<HistoryRow> {
    for (let since = time; ; ) {
      const query = { ...FULL_PAGES, ...filter, since, sort_order: "asc" } as const;
      const page = await this.client.request("GET /me/chats/{chat_id}/messages", {
        params: { chat_id },
        query,
      });
      yield* page.data;
      if (!page.metadata.has_more) return;
      since = page.data.at(-1)?.inserted_at;
    }
  }
}

export type RowFilter = { message_type: "text" } | { include: "system" };
