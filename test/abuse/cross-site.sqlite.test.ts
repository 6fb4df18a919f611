import { expect, test } from "vitest";
import { addressOf } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { invited } from "../accounts/browser.js";

const FRIEND = "https://friend.example";

test("no other origin, not even one that CORS allows, can use the cookie on any route or the socket", async () => {
  const { workspace, browser, link } = await invited({ corsOrigins: [FRIEND] });
  await browser.follow(link);
  const lookalikes = [`${workspace.url}.other.example`, workspace.url.replace(/\d+$/, "1"), "null", FRIEND];
  const guarded = Object.entries(routes)
    .map(([key, spec]) => addressOf(key, spec))
    .filter(({ method, access }) => access !== "public" || method !== "GET");
  for (const [index, { method, paths }] of guarded.entries()) {
    const path = paths[0].replace("/api/v1", "").replace(/\{\w+\}/g, "x");
    const body = method === "GET" ? undefined : { login: "alice", password: "A guess", token: "A guess" };
    // A form can send this type with no preflight.
    const headers = { origin: lookalikes[index % lookalikes.length], "content-type": "text/plain" };
    const { error } = await browser.request(method, path, body, headers);
    expect.soft(error?.code, `${method} ${path}`).toBe("origin_mismatch");
  }
  for (const origin of lookalikes)
    await expect(browser.connect({ origin })).rejects.toMatchObject({ status: 403 });
  expect(await browser.who()).toBe("alice");
});

test("a preflight succeeds only for a listed origin, and never allows cookies", async () => {
  const { workspace } = await invited({ corsOrigins: [FRIEND] });
  async function allowed(origin) {
    const asking = { method: "OPTIONS", headers: { origin, "access-control-request-method": "POST" } };
    const { headers } = await fetch(`${workspace.url}/api/v1/me/chats`, asking);
    return ["origin", "credentials"].map((name) => headers.get(`access-control-allow-${name}`));
  }
  expect(await allowed(FRIEND)).toEqual([FRIEND, null]);
  expect(await allowed("https://other.example")).toEqual([null, null]);
  await workspace.restart({ corsOrigins: [] });
  expect(await allowed(FRIEND)).toEqual([null, null]);
});
