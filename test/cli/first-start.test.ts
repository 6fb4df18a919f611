import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { Actor } from "../support/actor.js";
import { request } from "../support/http.js";
import { bandstand, serve } from "../support/processes.js";
import { storageFlags, temporaryStorage } from "../support/storage.js";

const profileOf = (server, apiKey) =>
  new Actor(server, { id: "", handle: "", apiKey }).must("GET", "/me/profile");
const user = (storage, ...args) => bandstand(["user", ...args, ...storageFlags(storage)]);

function signIn(server, link) {
  const token = new URLSearchParams(new URL(link).hash.slice(1)).get("token");
  return request(`${server.url}/api/v1/auth/link`, { method: "POST", body: { token } });
}

test("the first start makes an admin, keeps the key private, and prints a link that works once", async () => {
  const storage = await temporaryStorage();
  const first = await serve(storage);
  const [, link] = await first.printed(/\n {2}(http\S+)\n/);
  const keyPath = `${storage.dataDir}/admin.key`;
  const key = readFileSync(keyPath, "utf8").trim();
  expect(first.stdout).toContain(keyPath);
  expect(first.stdout + first.stderr).not.toContain(key);
  expect([storage.dataDir, keyPath].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(await profileOf(first, key)).toMatchObject({ handle: "admin", role: "admin" });
  expect((await signIn(first, link)).data.handle).toBe("admin");
  expect((await signIn(first, link)).status).toBe(401);
  expect(await first.stop()).toBe(0);

  const second = await serve(storage);
  expect((await profileOf(second, readFileSync(keyPath, "utf8").trim())).handle).toBe("admin");
  await second.stop();
  expect(second.stdout).not.toMatch(/Created|token=/);
});

test("people and links are made with the server stopped, and an admin among them is enough", async () => {
  const storage = await temporaryStorage();
  const added = JSON.parse((await user(storage, "add", "@Ops", "--admin", "--json")).stdout);
  expect(added).toEqual({ id: expect.any(String), handle: "ops", api_key: expect.any(String) });
  const link = (await user(storage, "link", "ops")).stdout.trim();
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:4000\//);

  const server = await serve(storage);
  expect(await profileOf(server, added.api_key)).toMatchObject({
    id: added.id,
    role: "admin",
    email: "ops@bandstand.invalid",
  });
  expect((await signIn(server, link)).data.handle).toBe("ops");
  expect(server.stdout).not.toContain("Created the user");
});

test("people and links are made with the server running, and work at once", async () => {
  const storage = await temporaryStorage();
  const server = await serve(storage);
  const { stdout } = await user(storage, "add", "dev", "--email", "dev@example.com");
  expect(await profileOf(server, /band_u_\S+/.exec(stdout)[0])).toMatchObject({
    email: "dev@example.com",
    role: "user",
  });
  const { url } = JSON.parse((await user(storage, "link", "dev", "--json")).stdout);
  expect(new URL(url).origin).toBe(server.url);
  expect((await signIn(server, url)).data.handle).toBe("dev");

  for (const [args, cause] of [
    [["add", "DEV"], "taken"],
    [["add", "two words"], "handle may hold only"],
    [["link", "nobody"], "nobody"],
  ]) {
    expect(await user(storage, ...args)).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});
