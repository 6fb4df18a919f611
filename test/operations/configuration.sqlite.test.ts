import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { addServeCommand } from "../../src/cli/operator/serve.js";
import { withSessionOptions } from "../../src/cli/session-options.js";
import { limits } from "../../src/contract/limits.js";
import { request } from "../support/http.js";
import { bandstand, ROOT, serve } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";
import { startWorkspace } from "../support/workspace.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
const distinct = (text, pattern) => [...new Set(text.match(pattern))].sort();

/** The cells of the table rows under a heading, without their code marks. */
function rowsUnder(page, heading) {
  const section = read("docs", page).split(`# ${heading}\n`)[1].split("\n#")[0];
  return section.match(/^\| `.*/gm).map((row) =>
    row
      .replaceAll("`", "")
      .split(/ *\| */)
      .slice(1, -1),
  );
}

function serveOptions() {
  const program = new Command();
  addServeCommand(program);
  return program.commands[0].options;
}

test("the manual lists each flag of the server, with its variable and its default", () => {
  expect(rowsUnder("configuration.md", "The server").map((cells) => cells.slice(0, 3))).toEqual(
    serveOptions().map(({ long, envVar, defaultValue = "" }) => [long, envVar, String(defaultValue)]),
  );
});

test("the manual lists each variable that the code reads, and the examples use no other", () => {
  const ofOptions = [...serveOptions(), ...withSessionOptions(new Command()).options].map(
    ({ envVar }) => envVar,
  );
  const readDirectly = distinct(filesIn("src").join(), /(?<=env\.)BANDSTAND_\w+/g);
  const known = [...new Set([...ofOptions, ...readDirectly])].sort();

  expect(distinct(read("docs", "configuration.md"), /BANDSTAND_\w+/g)).toEqual(known);
  const examples = [...filesIn("deploy"), read("docs", "operations.md")].join();
  expect(known).toEqual(expect.arrayContaining(distinct(examples, /BANDSTAND_\w+/g)));
});

test("the manual lists each limit, with its value", () => {
  const documented = rowsUnder("configuration.md", "Limits").map(([name, value]) => {
    const [number, unit] = value.replaceAll(",", "").split(" ");
    return [name, number * ({ KiB: 1024, MiB: 1024 ** 2 }[unit] ?? 1)];
  });
  expect(Object.fromEntries(documented)).toEqual(limits);
});

test("the manual lists each metric", async () => {
  const workspace = await startWorkspace({ metricsToken: "token" });
  const { bytes } = await workspace.request("/metrics", { headers: { authorization: "Bearer token" } });
  const documented = rowsUnder("operations.md", "Metrics").map(([name]) => name);
  expect(documented.sort()).toEqual(distinct(bytes.toString(), /(?<=# TYPE )bandstand_\w+/g));
});

test("a variable sets what its flag does, and the flag wins", async () => {
  const env = { BANDSTAND_RATE_LIMIT: "7", BANDSTAND_METRICS_TOKEN: "from-variable" };
  const server = await serve(await temporaryStorage(), ["--metrics-token", "from-flag"], env);
  const alice = await server.user("alice");

  expect((await alice.must("GET", "/limits")).requests_per_second).toBe(7);
  const scrape = await request(`${server.url}/metrics`, { headers: { authorization: "Bearer from-flag" } });
  expect(scrape.status).toBe(200);
});

test("a bad value is refused by the name of its variable", async () => {
  const { code, stderr } = await bandstand(["serve"], { env: { BANDSTAND_PORT: "4ooo" } });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/BANDSTAND_PORT.*a whole number from 0 to 65535/),
  ]);
});
