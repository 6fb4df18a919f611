import { describe, expect, test } from "vitest";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";
import { Browser } from "./browser.js";

async function scene() {
  const base = await roomWithAgent();
  const root = await base.workspace.user("root", { admin: true });
  const change = ({ id }, user, by = root) => by.patch(`/admin/users/${id}`, { user });
  const rolesIn = async (viewer, room) =>
    Object.fromEntries(
      (await viewer.must("GET", `/me/chats/${room}/participants`)).map(({ handle, role }) => [handle, role]),
    );
  return { ...base, root, change, rolesIn };
}

test("an admin adds people under a free handle and address, and lists them without agents", async () => {
  const { alice, root } = await scene();
  const add = (user) => root.post("/admin/users", { user });
  expect((await add({ handle: " @Bob ", email: "Bob@Example.com" })).data.user).toMatchObject({
    handle: "bob",
    email: "bob@example.com",
    role: "user",
  });
  for (const [user, field] of [
    [{ handle: "BOB" }, "/handle"],
    [{ handle: "bob/bot" }, "/handle"],
    [{ handle: "two words" }, "/handle"],
    [{ handle: "other", email: "BOB@example.com" }, "/email"],
  ]) {
    expect(Object.keys((await add(user)).error.details)).toEqual([field]);
  }
  await alice.connect();
  expect(await root.must("GET", "/admin/users")).toMatchObject([
    { handle: "alice", online: true, disabled: false, has_password: false },
    { handle: "bob", online: false },
    { handle: "root", role: "admin" },
  ]);
});

test("the workspace always keeps an admin", async () => {
  const { alice, root, change } = await scene();
  expect((await change(root, { disabled: true })).status).toBe(403);
  expect((await change(root, { admin: false })).error.code).toBe("last_admin");
  await change(alice, { admin: true });
  const replies = await Promise.all([change(alice, { admin: false }), change(root, { admin: false }, alice)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
});

test("the links that an admin made end with their being one", async () => {
  const { workspace, alice, root, change } = await scene();
  await change(alice, { admin: true });
  const { url } = await alice.must("POST", `/admin/users/${root.id}/link`);
  await change(alice, { admin: false });
  expect((await new Browser(workspace).follow(url)).status).toBe(401);
});

describe("disabling a person", () => {
  test("ends their keys, sessions and sockets and their agents', and enabling brings back the keys alone", async () => {
    const { workspace, alice, bot, room, root, change } = await scene();
    const browser = new Browser(workspace);
    await browser.follow((await root.must("POST", `/admin/users/${alice.id}/link`)).url);
    const sockets = [await alice.connect(), await bot.connect(), await browser.connect()];
    const poll = bot.get("/agent/messages/next?wait=60");
    await bot.emit(room, "thought", "The key is remembered now");
    const access = async () => [
      (await alice.get("/test")).status,
      (await bot.get("/test")).status,
      await browser.who(),
    ];

    expect((await change(alice, { disabled: true })).data).toMatchObject({ disabled: true, online: false });
    expect(await Promise.all(sockets.map(({ closed }) => closed))).toEqual([1008, 1008, 1008]);
    expect([(await poll).status, ...(await access())]).toEqual([401, 401, 401, undefined]);
    expect(await root.must("GET", "/me/peers")).toEqual([]);
    expect((await root.post(`/admin/users/${alice.id}/link`)).error.code).toBe("user_disabled");

    await change(alice, { disabled: false });
    expect([...(await access()), await alice.must("GET", "/me/chats")]).toEqual([200, 200, undefined, []]);
  });

  test("passes each room to its first admin, else its first person, else the admin who did it", async () => {
    const { workspace, alice, bot, room, root, change, rolesIn } = await scene();
    const [bob, carol] = [await workspace.user("bob"), await workspace.user("carol")];
    const [withAdmin, withMembers, agents] = [
      await alice.room(bob),
      await alice.room(bot, bob, carol),
      await bot.room(),
    ];
    await alice.add(withAdmin, carol, "admin");
    await change(alice, { disabled: true });
    expect(await rolesIn(bob, withAdmin)).toEqual({ bob: "member", carol: "owner" });
    expect(await rolesIn(bob, withMembers)).toEqual({ bob: "owner", carol: "member" });
    expect([await rolesIn(root, room), await rolesIn(root, agents)]).toEqual([
      { root: "owner" },
      { root: "owner" },
    ]);
  });

  test("leaves none of many rooms behind", async () => {
    const { alice, root, change } = await scene();
    await Promise.all(times(45, () => alice.room()));
    await change(alice, { disabled: true });
    expect((await root.get("/me/chats")).body.metadata.total_count).toBe(46);
  });
});
