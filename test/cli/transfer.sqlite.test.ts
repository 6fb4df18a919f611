import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { cliScene, shellOf } from "./shell.js";

test("a room goes out and comes back, through a file or a pipe, marked as imported", async () => {
  const { alice, bot, room, ok, json, cwd } = await cliScene();
  await alice.say(room, "Ship it", bot);
  await ok("export Launch -o launch.md");
  expect(readFileSync(`${cwd}/launch.md`, "utf8")).toMatch(/^# Launch.*Ship it/s);
  const piped = await ok("export Launch");
  expect(await json("export Launch -o launch.json")).toEqual({
    path: "launch.json",
    bytes: Buffer.byteLength(piped),
  });
  for (const id of [(await ok("import launch.json")).trim(), (await json("import -", piped)).id]) {
    expect(await ok(`tail ${id}`)).toMatch(/ alice \(imported\)\n {2}@\S+ Ship it\n$/);
  }
});

test("a large file that is no export gets the server's reason, and makes no room", async () => {
  const { json, refusal, cwd } = await cliScene();
  writeFileSync(`${cwd}/notes.txt`, "Not JSON at all\n".repeat(1_000_000));
  expect(await refusal("import notes.txt")).toBe(
    "error: The file is not valid JSON in UTF-8, near byte 0. Only a room's JSON export can be imported.\n",
  );
  expect(await json("room")).toHaveLength(1);
});

test("an export that breaks off fails, and leaves an earlier file as it was", async () => {
  const id = crypto.randomUUID();
  const server = createServer((request, response) => {
    if (!request.url.includes("/export")) return response.end(JSON.stringify({ data: { id } }));
    response.write('{"messages": [', () => response.destroy());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const { refusal, cwd } = shellOf({
    server: { url: `http://127.0.0.1:${server.address().port}` },
    apiKey: "key",
  });
  writeFileSync(`${cwd}/room.json`, "earlier");
  expect(await refusal(`export ${id} -o room.json --force`)).toContain("broke off");
  expect([readdirSync(cwd), readFileSync(`${cwd}/room.json`, "utf8")]).toEqual([["room.json"], "earlier"]);
});
