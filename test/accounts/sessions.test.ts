import { describe, expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/core/clock.js";
import { Actor } from "../support/actor.js";
import { Browser, invited, tokenOf } from "./browser.js";

const createRoom = (browser, headers?) => browser.request("POST", "/me/chats", { chat: {} }, headers);

describe("a sign-in link", () => {
  test("gives a cookie that scripts and other sites cannot use", async () => {
    const { workspace, browser, link } = await invited();
    expect(link).toMatch(new RegExp(`^${workspace.url}/#token=[\\w-]{40,}$`));
    const { data, setCookies } = await browser.follow(link);
    expect(data).toMatchObject({ handle: "alice", email: "alice@example.com", role: "user" });
    for (const cookie of setCookies) expect(cookie).toMatchObject({ httpOnly: true, sameSite: "strict" });
    expect(setCookies.map(({ secure }) => secure)).toEqual([undefined, undefined]);
    expect(await browser.who()).toBe("alice");
  });

  test("works once, even when it is followed twice at the same moment", async () => {
    const { workspace, link } = await invited();
    const replies = await Promise.all([1, 2, 3].map(() => new Browser(workspace).follow(link)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  });

  test("ends when it is replaced, or after a week", async () => {
    const { clock, browser, link, newLink } = await invited();
    const second = await newLink();
    expect((await browser.follow(link)).status).toBe(401);
    await clock.advance(7 * DAY);
    expect((await browser.follow(second)).status).toBe(401);
  });

  test("is not a key", async () => {
    const { workspace, user, link } = await invited();
    expect((await new Actor(workspace, { ...user, apiKey: tokenOf(link) }).get("/me")).status).toBe(401);
  });

  test("cannot be spent by another site's page", async () => {
    const { workspace, browser, link } = await invited();
    expect((await new Browser(workspace, { origin: "http://other.example" }).follow(link)).status).toBe(403);
    expect((await browser.follow(link)).status).toBe(200);
  });
});

describe("a session cookie", () => {
  test("authenticates a write or a socket only with the server's own origin", async () => {
    const { workspace, browser, link } = await invited();
    await browser.follow(link);
    expect((await createRoom(browser)).status).toBe(201);
    await browser.connect();
    for (const origin of [
      undefined,
      "null",
      "http://other.example",
      "http://127.0.0.1:1",
      `${workspace.url}.example`,
    ]) {
      expect((await createRoom(browser, { origin })).error?.code, origin).toBe("origin_mismatch");
      await expect(browser.connect({ origin })).rejects.toMatchObject({ status: 403 });
      expect((await browser.request("POST", "/auth/sign-out", undefined, { origin })).status).toBe(403);
    }
    expect((await browser.request("GET", "/me", undefined, { origin: "http://other.example" })).status).toBe(
      403,
    );
    expect(await browser.who()).toBe("alice");
  });

  test("works at localhost too", async () => {
    const { workspace, link } = await invited();
    const browser = new Browser({ url: workspace.url.replace("127.0.0.1", "localhost") });
    await browser.follow(link);
    expect((await createRoom(browser)).status).toBe(201);
    expect(await (await browser.connect()).rest()).toEqual([]);
  });

  test("is Secure behind an https proxy, and takes that origin and no plain one", async () => {
    const { workspace, browser, link } = await invited({ publicUrl: "https://chat.example" });
    expect(link).toMatch(/^https:\/\/chat\.example\/#token=/);
    const { setCookies } = await browser.follow(link);
    expect(setCookies[0]).toMatchObject({ name: "__Host-bandstand_session", secure: true, path: "/" });
    expect((await createRoom(browser)).status).toBe(201);
    await browser.connect();
    for (const origin of ["http://chat.example", workspace.url]) {
      expect((await createRoom(browser, { origin })).status).toBe(403);
    }
  });

  test("yields to a key in the same request, good or bad", async () => {
    const { admin, browser, link } = await invited();
    await browser.follow(link);
    const withKey = (key) => browser.request("GET", "/me", undefined, { "x-api-key": key });
    expect((await withKey(admin.apiKey)).data.handle).toBe("admin");
    expect((await withKey("band_u_wrong")).status).toBe(401);
  });

  test("ends at sign-out with its sockets and tokens, and leaves other sessions alone", async () => {
    const { workspace, user, browser, link, newLink } = await invited();
    const [phone, copy] = [new Browser(workspace), new Browser(workspace)];
    await browser.follow(link);
    await phone.follow(await newLink());
    copy.cookies = new Map(browser.cookies);
    const [socket, phoneSocket] = [await browser.connect(), await phone.connect()];
    const { token } = (await browser.request("POST", "/me/token")).data;

    expect((await browser.request("POST", "/auth/sign-out")).status).toBe(204);
    expect(await socket.closed).toBe(1008);
    expect([...browser.cookies.keys()].join()).not.toContain("session");
    expect(await copy.who()).toBeUndefined();
    expect((await new Actor(workspace, { ...user, apiKey: token }).get("/me")).status).toBe(401);
    expect((await copy.request("POST", "/auth/sign-out")).status).toBe(204);
    expect(await phoneSocket.rest()).toEqual([]);
  });

  test("ends when its browser signs in again", async () => {
    const { browser, link, newLink } = await invited();
    await browser.follow(link);
    const socket = await browser.connect();
    await browser.follow(await newLink());
    expect(await socket.closed).toBe(1008);
    expect(await browser.who()).toBe("alice");
  });

  test("survives a restart, and ends with its socket after 30 days", async () => {
    const { workspace, clock, browser, link } = await invited();
    await browser.follow(link);
    await workspace.restart();
    await clock.advance(30 * DAY - MINUTE);
    const socket = await browser.connect();
    await clock.advance(MINUTE);
    expect(await socket.closed).toBe(1008);
    expect(await browser.who()).toBeUndefined();
  });
});
