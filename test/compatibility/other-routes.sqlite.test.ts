import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { iso } from "../../src/core/clock.js";
import { roomWithAgent } from "../support/workspace.js";

const { version } = createRequire(import.meta.url)("../../package.json");

test("the routes that clients probe before they start need no key", async () => {
  const { workspace, clock } = await roomWithAgent();
  const read = async (path) => (await workspace.request(path)).body;
  expect(await read("/api/version")).toEqual({ agent_version: "1.25.0" });
  for (const prefix of ["", "/api/v1"]) {
    expect(await read(`${prefix}/health`)).toMatchObject({
      status: "ok",
      api_version: "1.25.0",
      version,
      timestamp: iso(clock.now()),
    });
    expect(await read(`${prefix}/version`)).toMatchObject({ version });
  }
  expect((await workspace.request("/api/v1/me")).headers.get("x-api-version")).toBe("1.25.0");
});

test("/test tells the kind of a credential, and /me is the profile", async () => {
  const { alice, bot } = await roomWithAgent();
  expect([(await alice.get("/test")).body, (await bot.get("/test")).body]).toMatchObject([
    { status: "ok", auth_type: "user" },
    { status: "ok", auth_type: "agent" },
  ]);
  expect(await alice.must("GET", "/me")).toEqual(await alice.must("GET", "/me/profile"));
});

test("the delegation exchange is denied, even for a delegated message", async () => {
  const { workspace, alice, bot, room } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await alice.add(room, bob);
  const message_id = await bob.say(room, "On my behalf", bot);
  expect((await bot.next(room)).metadata.delegation.message_id).toBe(message_id);
  expect(await bot.post("/agent/delegation/token", { message_id, audience: "calendar" })).toMatchObject({
    status: 403,
    error: { code: "delegation_denied" },
  });
});
