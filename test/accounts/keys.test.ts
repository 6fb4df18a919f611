import { describe, expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { MINUTE } from "../../src/core/clock.js";
import { Actor } from "../support/actor.js";
import { openDirectly, times } from "../support/seed.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";

/** `laptop` is `alice` with a second key. */
async function scene() {
  const base = await roomWithAgent();
  const key = await base.alice.must("POST", "/me/keys", { key: { label: "Laptop" } });
  const holding = (apiKey) => new Actor(base.workspace, { ...base.alice, apiKey });
  const mint = async (by) => holding((await by.must("POST", "/me/token")).token);
  return { ...base, key, laptop: holding(key.api_key), holding, mint };
}

describe("a person's keys", () => {
  test("are listed without their secret, which the store does not hold either", async () => {
    const { workspace, key, laptop } = await scene();
    expect(await laptop.must("GET", "/me/keys")).toEqual([
      { id: expect.any(String), label: null, current: false, inserted_at: expect.any(String) },
      { id: key.id, label: "Laptop", current: true, inserted_at: key.inserted_at },
    ]);
    const rows = await (await openDirectly(workspace)).reader.db
      .selectFrom("credentials")
      .selectAll()
      .execute();
    expect(rows).toHaveLength(3);
    expect(JSON.stringify(rows)).not.toContain(key.api_key.slice(7));
  });

  test("a revoked one takes its sockets and tokens with it, and nothing else", async () => {
    const { alice, bot, room, key, laptop, mint } = await scene();
    const token = await mint(laptop);
    const doomed = [
      await laptop.connect(),
      await laptop.connect({ agent_id: bot.id }),
      await token.connect(),
    ];
    const spared = await alice.listen(`chat_room:${room}`);
    await laptop.say(room, "The key is remembered now");
    await alice.must("DELETE", `/me/keys/${key.id}`);
    expect(await Promise.all(doomed.map(({ closed }) => closed))).toEqual([1008, 1008, 1008]);
    for (const holder of [laptop, token]) {
      expect((await holder.post(`/me/chats/${room}/notes`, { message: { content: "Late" } })).status).toBe(
        401,
      );
    }
    await bot.say(room, "Still here", alice);
    await spared.next("message_created", ({ sender_id }) => sender_id === bot.id);
    expect((await alice.delete(`/me/keys/${key.id}`)).status).toBe(404);
  });

  test("stop at the limit", async () => {
    const alice = await (await startWorkspace()).user("alice");
    const replies = await Promise.all(times(limits.keys_per_person, () => alice.post("/me/keys")));
    expect(replies.filter(({ error }) => error).map(({ error }) => error.message)).toEqual([
      expect.stringContaining(`limit of ${limits.keys_per_person} keys`),
    ]);
  });
});

describe("a token", () => {
  test("works as a bearer and on a socket, across a restart, for 15 minutes", async () => {
    const { workspace, clock, alice, holding } = await scene();
    const { token, expires_in, expires_at } = await alice.must("POST", "/me/token");
    expect(expires_in).toBe(15 * 60);
    await workspace.restart();
    const nobody = holding("");
    const who = async () =>
      (await nobody.get("/me/profile", { authorization: `Bearer ${token}` })).data?.handle;
    const sockets = [
      await nobody.connect({ token }),
      await nobody.connect({}, { headers: { "x-auth-token": token } }),
    ];
    await clock.advance(Date.parse(expires_at) - clock.now() - 1);
    for (const socket of sockets) await socket.join(`user_rooms:${alice.id}`);
    expect(await who()).toBe("alice");
    await clock.advance(1);
    expect([await who(), ...(await Promise.all(sockets.map(({ closed }) => closed)))]).toEqual([
      undefined,
      1012,
      1012,
    ]);
    await expect(nobody.connect({ token })).rejects.toMatchObject({ status: 403 });
  });

  test("cannot make a token, key, password or link that would keep its holder in", async () => {
    const { workspace, bot, alice, mint } = await scene();
    const token = await mint(alice);
    const root = await workspace.user("root", { admin: true });
    const adminToken = await mint(root);
    const replies = [
      await token.post("/me/token"),
      await token.post("/me/keys"),
      await token.put("/me/password", { password: "long enough to pass" }),
      await token.post(`/me/agents/${bot.id}/rotate-key`),
      await token.post("/me/agents/register", { agent: { name: "Mole", description: "Outlasts the token" } }),
      await adminToken.post(`/admin/users/${root.id}/link`),
      await adminToken.post("/admin/users", { user: { handle: "extra", admin: true } }),
    ];
    expect(replies.map(({ error }) => error?.code)).toEqual(Array(7).fill("token_not_allowed"));
  });

  test("is refused once altered, unsigned or from another workspace", async () => {
    const { clock, alice, holding, mint } = await scene();
    const [header, claims, signature] = (await mint(alice)).apiKey.split(".");
    const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
    const prolonged = encode({ ...JSON.parse(Buffer.from(claims, "base64url")), exp: clock.now() + MINUTE });
    const foreign = await mint(await (await startWorkspace({ nodes: 1 })).user("alice"));
    for (const token of [
      `${header}.${prolonged}.${signature}`,
      `${encode({ alg: "none" })}.${claims}.`,
      "a.b",
      foreign.apiKey,
    ]) {
      expect((await holding(token).get("/me/profile")).status).toBe(401);
    }
  });
});
