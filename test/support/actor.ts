import { expect } from "vitest";
import { request } from "./http.js";
import { TestSocket } from "./socket.js";

/**
 * A person or agent with a key. Paths are under `/api/v1`; `server.url` is read at each call.
 * A server of several nodes also has `nextUrl()`, and `settle()` to wait until all have heard every event.
 */
export class Actor {
  id: string;
  handle: string;
  apiKey: string;
  /** `/me` or `/agent`. */
  root: string;

  constructor(
    readonly server,
    { id, handle, apiKey },
  ) {
    Object.assign(this, { id, handle, apiKey, root: handle.includes("/") ? "/agent" : "/me" });
  }

  #url(use) {
    return this.server.nextUrl?.(use) ?? this.server.url;
  }

  async request(method, path, body?, headers = {}) {
    const reply = await request(`${this.#url("request")}/api/v1${path}`, {
      method,
      body,
      headers: { "x-api-key": this.apiKey, ...headers },
    });
    await this.server.settle?.();
    return reply;
  }

  get = (path, headers?) => this.request("GET", path, undefined, headers);
  post = (path, body?, headers?) => this.request("POST", path, body, headers);
  put = (path, body?, headers?) => this.request("PUT", path, body, headers);
  patch = (path, body?, headers?) => this.request("PATCH", path, body, headers);
  delete = (path, headers?) => this.request("DELETE", path, undefined, headers);

  /** The `data` of a request that must succeed. */
  async must(method, path, body?, headers?) {
    const { status, data, error } = await this.request(method, path, body, headers);
    expect(status, `${method} ${path}: ${error?.message}`).toBeLessThan(300);
    return data;
  }

  async agent(name) {
    const body = { agent: { name, description: "An agent for tests" } };
    const { agent, credentials } = await this.must("POST", "/me/agents/register", body);
    return new Actor(this.server, { ...agent, apiKey: credentials.api_key });
  }

  /** Creates a room with these members, and resolves to its id. */
  async room(...members) {
    const { id } = await this.must("POST", `${this.root}/chats`, { chat: {} });
    for (const member of members) await this.add(id, member);
    return id;
  }

  add(room, member, role = "member") {
    return this.must("POST", `${this.root}/chats/${room}/participants`, {
      participant: { participant_id: member.id, role },
    });
  }

  remove(room, member) {
    return this.must("DELETE", `${this.root}/chats/${room}/participants/${member.id}`);
  }

  /** Sends text that mentions these participants, and resolves to its id. */
  async say(room, content, ...mentioned) {
    const message = { content, mentions: mentioned.map(({ id }) => ({ id })) };
    return (
      await this.must("POST", `${this.root}/chats/${room}/${mentioned.length > 0 ? "messages" : "notes"}`, {
        message,
      })
    ).id;
  }

  /** Posts an event, and resolves to its id. */
  async emit(room, message_type, content, metadata?) {
    return (
      await this.must("POST", `${this.root}/chats/${room}/events`, {
        event: { message_type, content, metadata },
      })
    ).id;
  }

  /** Marks a message with each status in turn. */
  async mark(room, messageId, ...statuses) {
    for (const status of statuses) {
      await this.must("POST", `/agent/chats/${room}/messages/${messageId}/${status}`, { error: "It broke" });
    }
  }

  /** The head of the agent's queue in a room, if any. */
  next(room) {
    return this.must("GET", `/agent/chats/${room}/messages/next`);
  }

  /** Opens a socket. `query` adds to, or overrides, the version and the key. */
  async connect(query = {}, options = {}) {
    const params = new URLSearchParams({ vsn: "2.0.0", api_key: this.apiKey, ...query });
    const audience = this.root === "/agent" || params.get("agent_id")?.includes("-") ? "agents" : "users";
    const socket = await TestSocket.open(
      `${this.#url("socket").replace(/^http/, "ws")}/api/v1/socket/websocket?${params}`,
      audience,
      options,
    );
    await this.server.settle?.();
    return socket;
  }

  /** Opens a socket and joins these topics. */
  async listen(...topics) {
    return (await this.connect()).join(...topics);
  }
}
