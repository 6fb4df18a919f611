import { parseSetCookie } from "cookie";
import { request } from "../support/http.js";
import { TestSocket } from "../support/socket.js";
import { startWorkspace } from "../support/workspace.js";

export const PASSWORD = "correct horse battery";

export const tokenOf = (link) => new URL(link).hash.replace("#token=", "");

/** Keeps cookies and names its origin, as a page of the console does. Paths are under `/api/v1`. */
export class Browser {
  cookies = new Map();

  constructor(
    readonly server,
    readonly headers = {},
  ) {}

  #headers(more) {
    const cookie = [...this.cookies].map(([name, value]) => `${name}=${value}`).join("; ");
    const all = { cookie, origin: this.server.url, ...this.headers, ...more };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
  }

  async request(method, path, body?, headers?) {
    const url = `${this.server.nextUrl?.("request") ?? this.server.url}/api/v1${path}`;
    const reply = await request(url, { method, body, headers: this.#headers(headers) });
    const setCookies = reply.headers.getSetCookie().map((header) => parseSetCookie(header));
    for (const { name, value } of setCookies) {
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return { ...reply, setCookies };
  }

  follow = (link) => this.request("POST", "/auth/link", { token: tokenOf(link) });
  signIn = (login, password = PASSWORD) => this.request("POST", "/auth/password", { login, password });
  setPassword = (password, current_password?) =>
    this.request("PUT", "/me/password", { password, current_password });

  /** The handle that the server takes this browser for, if any. */
  async who() {
    return (await this.request("GET", "/me/profile", undefined, { origin: undefined })).data?.handle;
  }

  connect(headers?) {
    const url = `${this.server.url.replace(/^http/, "ws")}/api/v1/socket/websocket?vsn=2.0.0`;
    return TestSocket.open(url, "users", { headers: this.#headers(headers) });
  }
}

/** An admin, and `alice`, who has been invited but has not followed her link. */
export async function invited(settings = {}) {
  const workspace = await startWorkspace(settings);
  const admin = await workspace.user("admin", { admin: true });
  const { user, link } = await admin.must("POST", "/admin/users", {
    user: { handle: "alice", email: "Alice@Example.com" },
  });
  const newLink = async () => (await admin.must("POST", `/admin/users/${user.id}/link`)).url;
  const browser = new Browser(workspace, settings.publicUrl ? { origin: settings.publicUrl } : {});
  return { workspace, clock: workspace.clock, admin, user, link: link.url, newLink, browser };
}

/** The same, once she has signed in and set `PASSWORD`. */
export async function withPassword(settings = {}) {
  const scene = await invited(settings);
  await scene.browser.follow(scene.link);
  await scene.browser.setPassword(PASSWORD);
  return scene;
}
