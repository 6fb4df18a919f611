import { callTool } from "../load/mcp-call.js";
import { messageText } from "../load/message-text.js";
import type { Member, Room } from "../peers/roster.js";
import { median } from "../statistics.js";
import { jsonBody, type Workspace } from "./workspace.js";

/** One request. It rejects if the reply lacks the rows that it should have, so that no empty answer is timed. */
type Call = () => Promise<unknown>;

export interface Cost {
  name: string;
  /** The median in each workspace. */
  ms: number[];
}

const PAGE_SIZE = 50;
/** The two commonest words of the generated text. */
export const COMMON_WORDS = "con de";

interface Reply {
  data?: object | unknown[];
  metadata: { total_pages: number; next_cursor: string };
}

async function callsTo(workspace: Workspace): Promise<Record<string, Call>> {
  const { request, room, backlogged, messages, deployment } = workspace;
  const { id, watcher, agent, sender } = room;
  const get =
    (caller: Member, path: string, isEmpty = false) =>
    async (): Promise<Reply> => {
      const response = await request(caller, path);
      const reply = (response.status === 204 ? {} : await response.json()) as Reply;
      if ((Object.keys(reply.data ?? []).length === 0) === isEmpty) return reply;
      throw new Error(`${path} answered with ${isEmpty ? "" : "no "}rows`);
    };

  async function pagesOf(name: string, caller: Member, list: string): Promise<Record<string, Call>> {
    const page = (number: number) => get(caller, `${list}page=${number}&page_size=${PAGE_SIZE}`);
    // The very last page may be nearly empty.
    const last = (await page(1)()).metadata.total_pages - 1;
    const middle = page(Math.ceil(last / 2));
    const { next_cursor } = (await middle()).metadata;
    return {
      [`${name}, first page`]: page(1),
      [`${name}, middle page by number`]: middle,
      [`${name}, last full page by number`]: page(last),
      [`${name}, middle page by cursor`]: get(caller, `${list}cursor=${next_cursor}&limit=${PAGE_SIZE}`),
    };
  }

  async function backlogCalls({ id, agent }: Room, other: Room): Promise<Record<string, Call>> {
    const queue = `/agent/chats/${id}/messages`;
    const head = (await get(agent, `${queue}/next`)()).data as { id: string };
    await request(agent, `${queue}/${head.id}/processing`, { method: "POST" });
    const participant = { participant_id: agent.id };
    await request(watcher, `/me/chats/${other.id}/participants`, jsonBody({ participant }));
    const message = { content: messageText(0), mentions: [{ id: agent.id }] };
    await request(watcher, `/me/chats/${other.id}/messages`, jsonBody({ message }));
    return {
      "Backlog: `/next` in the room": get(agent, `${queue}/next`),
      "Backlog: `/next` in another room": get(agent, `/agent/chats/${other.id}/messages/next`),
      "Backlog: `/next` across rooms, during a turn": get(agent, "/agent/messages/next"),
      "Backlog: the agent's queue": get(agent, `${queue}?page_size=${PAGE_SIZE}`),
      "Backlog: room status": get(watcher, `/me/chats/${id}/status`),
    };
  }

  const search = (caller: Member, words: string, isEmpty = false): Call =>
    get(caller, `/${caller === watcher ? "me" : "agent"}/search?q=${encodeURIComponent(words)}`, isEmpty);
  const tool = (name: string, input: object) => () => callTool(deployment.httpPort, watcher, name, input);
  let serial = messages;
  const send = async (): Promise<unknown> => {
    const message = { content: messageText(serial++), mentions: [{ id: agent.id }] };
    return (await request(sender, `/agent/chats/${id}/messages`, jsonBody({ message }))).json();
  };
  return {
    "`/next` in the room": get(agent, `/agent/chats/${id}/messages/next`),
    "`/next` across rooms": get(agent, "/agent/messages/next"),
    ...(await pagesOf("History", watcher, `/me/chats/${id}/messages?`)),
    ...(await pagesOf("Context", agent, `/agent/chats/${id}/context?`)),
    "An agent's queue": get(agent, `/agent/chats/${id}/messages?page_size=${PAGE_SIZE}`),
    "Room list": get(watcher, "/me/chats"),
    "Unread counts": get(watcher, "/me/unread"),
    Inbox: get(watcher, "/me/inbox"),
    "Room status": get(watcher, `/me/chats/${id}/status`),
    ...(await backlogCalls(backlogged, deployment.rooms[3] as Room)),
    "Search, common words": search(watcher, COMMON_WORDS),
    "Search, a common word and one of one old row": search(watcher, "ref 17"),
    "Search, no match": search(watcher, "con absent", true),
    "Search by an agent": search(agent, COMMON_WORDS),
    "MCP `read_room`": tool("read_room", { room: id }),
    "MCP `search`": tool("search", { query: COMMON_WORDS }),
    // Last, because it changes what the others read.
    Send: send,
  };
}

/** The workspaces take turns request by request, so that a drifting machine affects them alike. */
export async function measureCosts(workspaces: Workspace[], repeats: number): Promise<Cost[]> {
  const tables = await Promise.all(workspaces.map(callsTo));
  const costs: Cost[] = [];
  for (const name of Object.keys(tables[0] ?? {})) {
    const lanes = tables.map((calls) => ({ call: calls[name] as Call, times: [] as number[] }));
    for (let turn = 0; turn < 2 * repeats; turn++) {
      for (const { call, times } of lanes) {
        const startedAt = performance.now();
        await call();
        times.push(performance.now() - startedAt);
      }
    }
    // The first half is the warm-up.
    costs.push({ name, ms: lanes.map(({ times }) => median(times.slice(repeats))) });
  }
  return costs;
}
