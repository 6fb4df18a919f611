import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { request } from "../support/http.js";
import { BIN, serve } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";

const jsonLines = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

test("each request is one JSON line under the id that its reply carries, with no key and no content", async () => {
  const server = await serve(await temporaryStorage());
  const alice = await server.user("alice");
  const room = await alice.room();
  await alice.say(room, "the launch code");
  await alice.connect();
  const refused = await request(`${server.url}/api/v1/me/nothing?api_key=${alice.apiKey}`);
  const listed = await alice.get("/me/chats");
  await request(`${server.url}/ready`);
  expect(await server.stop()).toBe(0);

  const lines = jsonLines(server.stdout);
  const withId = (id) => lines.filter(({ request_id }) => request_id === id);
  expect(withId(listed.headers.get("x-request-id"))).toMatchObject([
    {
      level: 30,
      method: "GET",
      path: "/api/v1/me/chats",
      status: 200,
      actor: alice.id,
      ms: expect.any(Number),
    },
  ]);
  expect(withId(refused.error.request_id)).toMatchObject([{ path: "/api/v1/me/nothing", status: 404 }]);
  expect(lines).toContainEqual(expect.objectContaining({ path: "/api/v1/socket/websocket", status: 101 }));
  for (const hidden of [alice.apiKey, "launch code", "/ready"]) {
    expect(server.stdout + server.stderr).not.toContain(hidden);
  }
});

test("--log-level warn leaves requests out", async () => {
  const server = await serve(await temporaryStorage(), ["--log-level", "warn"]);
  await request(`${server.url}/health`);
  await server.stop();
  expect(jsonLines(server.stdout)).toEqual([]);
});

// util-linux's `script` gives a command a terminal.
test.runIf(process.platform === "linux")("on a terminal, log lines are for people to read", async () => {
  const { dataDir } = await temporaryStorage();
  const terminal = spawn(
    "script",
    ["-qec", 'exec "$NODE" "$BIN" serve --port 0 --data "$DATA"', "/dev/null"],
    {
      env: { PATH: process.env.PATH, NODE: process.execPath, BIN, DATA: dataDir },
    },
  );
  const closed = once(terminal, "close");
  onTestFinished(() => {
    terminal.stdin.write("\x03");
    return closed;
  });
  let logged = "";
  for await (const line of createInterface(terminal.stdout)) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (url) await request(`${url}/health`);
    logged = stripVTControlCharacters(line);
    if (logged.includes("/health")) break;
  }
  terminal.stdout.resume();
  expect(logged).toMatch(/^\[\d\d:\d\d:\d\d\.\d+\] INFO: request .*"status":200/);
});
