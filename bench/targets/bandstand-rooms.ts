import type { Member, Room } from "../peers/roster.js";
import { HOST } from "../system/server-process.js";

interface Registration {
  agent: { id: string };
  credentials: { api_key: string };
}

/** Makes rooms through the public API. The watcher owns them all, and every agent. */
export function createRooms(port: number, watcher: Member, count: number): Promise<Room[]> {
  async function post<Data>(path: string, body: object): Promise<Data> {
    const response = await fetch(`http://${HOST}:${port}/api/v1/me${path}`, {
      method: "POST",
      headers: { "x-api-key": watcher.apiKey, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`POST ${path}: ${response.status} ${text}`);
    return JSON.parse(text).data;
  }

  async function addAgent(roomId: string, name: string): Promise<Member> {
    const { agent, credentials } = await post<Registration>("/agents/register", {
      agent: { name, description: "Takes part in the benchmark" },
    });
    await post(`/chats/${roomId}/participants`, { participant: { participant_id: agent.id } });
    return { id: agent.id, name, kind: "agent", apiKey: credentials.api_key };
  }

  async function createRoom(index: number): Promise<Room> {
    const { id } = await post<{ id: string }>("/chats", { chat: {} });
    const sender = await addAgent(id, `Sender ${index}`);
    const agent = await addAgent(id, `Agent ${index}`);
    return { id, sender, agent, watcher };
  }

  return Promise.all(Array.from({ length: count }, (_, index) => createRoom(index)));
}
