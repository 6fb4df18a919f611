import { expect, test } from "vitest";
import { startWorkspace } from "./support/workspace.js";

const asBrowser = { headers: { accept: "text/html,*/*" } };

test("the page is served at any address that a browser opens, under a strict policy, and is never stale", async () => {
  const { url } = await startWorkspace();
  for (const reply of [await fetch(url), await fetch(`${url}/rooms/1/messages/2?x=y`, asBrowser)]) {
    expect(await reply.text()).toContain('<div id="root">');
    expect(reply.headers.get("content-type")).toContain("text/html");
    expect(reply.headers.get("cache-control")).toContain("max-age=0");
    const policy = reply.headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none';.* frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|data:|http/);
  }
});

test("scripts come compressed as the browser asks, and are cached for good", async () => {
  const { url } = await startWorkspace();
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await fetch(url)).text());
  for (const encoding of ["br", "gzip", "identity"]) {
    const reply = await fetch(url + script, { headers: { "accept-encoding": encoding } });
    expect(await reply.text()).toContain("Sign in to Bandstand");
    expect(reply.headers.get("content-encoding") ?? "identity").toBe(encoding);
    expect(reply.headers.get("content-type")).toContain("javascript");
    expect(reply.headers.get("vary")).toMatch(/accept-encoding/i);
    expect(reply.headers.get("cache-control")).toContain("immutable");
  }
});

test("a wrong API path, a missing file and a path out of the folder get an error, not the page", async () => {
  const { url } = await startWorkspace();
  expect((await fetch(`${url}/me/chats`)).status).toBe(404);
  for (const path of ["/api/v1/nothing", "/assets/gone.js", "/assets/..%2F..%2Fbuild.json", "/assets/%00"]) {
    const reply = await fetch(url + path, asBrowser);
    expect([400, 403, 404], path).toContain(reply.status);
    expect((await reply.json()).error.code, path).toBeDefined();
    expect(reply.headers.get("cache-control") ?? "", path).not.toContain("immutable");
  }
});
