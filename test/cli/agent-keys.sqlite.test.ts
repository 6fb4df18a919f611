import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, startNode } from "../support/processes.js";
import { temporaryFolder } from "../support/storage.js";

const KEYS_EACH = 25;

const SAVER = `
  import { AgentKeys } from "${ROOT}dist/cli/agent-keys.js";
  const [path, name] = process.argv.slice(1);
  const keys = new AgentKeys("url", path);
  for (let index = 0; index < ${KEYS_EACH}; index++) await keys.save({ id: "id", handle: name + index }, "key");`;

test("commands that make agents at the same time lose no key", async () => {
  const path = `${temporaryFolder()}/new/agent-keys.json`;
  const savers = ["a", "b", "c"].map((name) => startNode(["--input-type=module", "-e", SAVER, path, name]));
  expect(await Promise.all(savers.map(({ exited }) => exited))).toEqual([0, 0, 0]);
  expect(Object.keys(JSON.parse(readFileSync(path, "utf8")).url)).toHaveLength(3 * KEYS_EACH);
});
