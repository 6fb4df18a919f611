import { readdirSync, rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { serve } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";
import { roomWithAgent, startWorkspace } from "../support/workspace.js";
import { cliScene, shellOf } from "./shell.js";

test("on the server's machine the commands work from any folder, with no set-up", async () => {
  const { json, refusal, env } = shellOf();
  const storage = await temporaryStorage();
  const first = await serve(storage, [], env);
  await first.printed(/For another/);
  expect(await json("whoami")).toMatchObject({ url: first.url, handle: "admin" });

  const second = await serve(await temporaryStorage(), [], env);
  await second.printed(/For another/);
  expect(await refusal("whoami")).toContain("several servers");
  expect((await json(`whoami --url ${second.url}`)).handle).toBe("admin");
  expect((await json(`whoami --data ${storage.dataDir}`)).url).toBe(first.url);

  await first.stop("SIGKILL");
  expect((await json("whoami")).url).toBe(second.url);
  expect(await refusal(`whoami --data ${storage.dataDir}`)).toContain("No server is running");
  await second.stop();
  expect(readdirSync(`${env.BANDSTAND_CONFIG_DIR}/servers`)).toEqual([String(first.child.pid)]);
});

test("a data folder without the first key is named, with a way to get one", async () => {
  const { refusal, env } = shellOf();
  const storage = await temporaryStorage();
  await (await serve(storage, [], env)).printed(/For another/);
  rmSync(`${storage.dataDir}/admin.key`);
  expect(await refusal("whoami")).toMatch(/has no admin\.key.*user add/);
});

test("in the wrong folder, a link makes no workspace, and a new person comes with a warning", async () => {
  const { cwd, run, refusal } = shellOf();
  expect(await refusal("user link admin")).toContain("There is no workspace");
  expect(readdirSync(cwd)).toEqual([]);
  expect(await run("user add ops")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("new workspace"),
  });
  expect(await run("user add dev")).toMatchObject({ code: 0, stderr: "" });
});

test("a key goes only to the server that it is for", async () => {
  const { ok, refusal, env } = shellOf();
  await (await serve(await temporaryStorage(), [], env)).printed(/For another/);
  const [{ workspace, alice }, other] = await Promise.all([roomWithAgent(), startWorkspace()]);
  await ok(`login ${workspace.url}`, alice.apiKey);
  expect(await refusal(`whoami --url ${other.url}`)).toContain(`You have no key for ${other.url}`);
});

test("login checks a key and keeps it privately, and logout forgets it", async () => {
  const { workspace, alice } = await roomWithAgent();
  const { ok, json, refusal, env } = shellOf();
  expect(await refusal(`login ${workspace.url}`, "band_u_wrong")).toContain("unknown");
  expect(await refusal(`logout ${workspace.url}`)).toContain("not signed in");
  expect(await ok(`login ${workspace.url}/`, `\ufeff${alice.apiKey}\r\n`)).toContain("as @alice");
  expect(statSync(`${env.BANDSTAND_CONFIG_DIR}/logins.json`).mode & 0o777).toBe(0o600);
  expect(await json("whoami")).toMatchObject({ url: workspace.url, id: alice.id });
  await ok("logout");
  expect(await refusal(`whoami --url ${workspace.url}`)).toContain("no key");
});

test("a password gets this machine a key of its own", async () => {
  const { workspace, alice } = await roomWithAgent();
  await alice.must("PUT", "/me/password", { password: "correct horse battery" });
  const { ok, json, refusal } = shellOf();
  expect(await refusal(`login ${workspace.url} --user alice`, "wrong horse")).toMatch(/password/i);
  await ok(`login ${workspace.url} --user alice`, "correct horse battery\n");
  expect((await json("whoami")).handle).toBe("alice");
  expect((await alice.must("GET", "/me/keys")).map(({ label }) => label)).toContainEqual(
    expect.stringMatching(/^Command line on /),
  );
});

test("a failure names its cause, as JSON if JSON was asked for", async () => {
  const { bot, refusal } = await cliScene();
  expect(await refusal("room --api-key band_u_wrong")).toContain("It came from --api-key");
  expect(await shellOf(bot).refusal("inbox")).toContain("needs a person's key");
  expect(await refusal("agent lst")).toContain("unknown command 'lst'");
  expect(JSON.parse(await refusal("tail Lunch --json")).error).toEqual({
    code: "not_found",
    message: 'You are in no room called "Lunch". Your latest rooms: "Launch".',
  });
});
