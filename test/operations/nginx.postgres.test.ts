import { randomBytes } from "node:crypto";
import { Agent, fetch as fetchWith } from "undici";
import { describe, expect, test } from "vitest";
import { startNodeOn } from "../faults/cluster.js";
import { eventually, startTraffic, via } from "../faults/traffic.js";
import { request } from "../support/http.js";
import { temporaryDatabase } from "../support/storage.js";
import { NGINX, startNginx } from "./nginx.js";

const behindProxy = ["--trusted-proxies", "127.0.0.1"];

async function proxiedCluster(example) {
  const databaseUrl = await temporaryDatabase();
  const nodes = await Promise.all([0, 1].map(() => startNodeOn(databaseUrl, behindProxy)));
  const proxy = await startNginx(example, nodes);
  return { databaseUrl, nodes, proxy, owner: via(proxy, await nodes[0].user("owner")) };
}

const nodeIdAt = async ({ url }) => (await request(`${url}/health`)).body.node_id;

describe.runIf(NGINX || process.env.CI)("nginx in front of two nodes", () => {
  test("carries traffic through a rolling restart, says 503 with no node left, and logs no key", async () => {
    const { databaseUrl, nodes, proxy, owner } = await proxiedCluster("compose.conf");
    const traffic = await startTraffic([proxy], owner);

    for (const [index, node] of nodes.entries()) {
      expect(await node.stop()).toBe(0);
      await traffic.flows();
      nodes[index] = await startNodeOn(databaseUrl, [...behindProxy, "--port", new URL(node.url).port]);
      await eventually(() => nodeIdAt(proxy)).toBe(await nodeIdAt(nodes[index]));
    }

    expect(traffic.closeCodes).toContain(1012);
    await traffic.verify();
    await Promise.all(nodes.map((node) => node.stop()));
    const refused = await owner.get("/me/chats");
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
    await expect(owner.connect()).rejects.toMatchObject({ status: 503 });
    expect(proxy.logged()).not.toContain(owner.apiKey);
  });

  test("passes large files, long polls and the nodes' own refusals", async () => {
    const { owner } = await proxiedCluster("compose.conf");
    const agent = await owner.agent("Poller");
    const room = await owner.room(agent);
    const files = `/me/chats/${room}/files`;
    const bytes = randomBytes(3 * 1024 * 1024);

    const poll = agent.get(`/agent/chats/${room}/messages/next?wait=60`);
    const file = await owner.must("PUT", files, bytes, { "x-file-name": "large.bin" });
    const id = await owner.say(room, "wake up", agent);

    expect((await poll).data.id).toBe(id);
    expect((await owner.get(`${files}/${file.id}`)).bytes.equals(bytes)).toBe(true);
    await expect(owner.connect({ api_key: "wrong" })).rejects.toMatchObject({ status: 403 });
  });

  test("with TLS, a browser signs in and opens its socket with the cookie", async () => {
    const { nodes, proxy, owner } = await proxiedCluster("bandstand.conf");
    const password = "correct horse battery";
    await via(nodes[0], owner).must("PUT", "/me/password", { password });

    const signedIn = await fetchWith(`${proxy.url}/api/v1/auth/password`, {
      method: "POST",
      headers: { origin: proxy.url, "content-type": "application/json" },
      body: JSON.stringify({ login: "owner", password }),
      dispatcher: new Agent({ connect: { ca: proxy.ca } }),
    });
    const session = signedIn.headers.getSetCookie().find((cookie) => cookie.includes("session"));

    expect(session).toContain("; Secure");
    const headers = { origin: proxy.url, cookie: session.split(";")[0] };
    const socket = await owner.connect({ api_key: "" }, { ca: proxy.ca, headers });
    expect(await socket.rest()).toEqual([]);
  });
});
