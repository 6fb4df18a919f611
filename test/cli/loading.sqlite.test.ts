import { expect, test } from "vitest";
import { bandstand } from "../support/processes.js";
import { cliScene } from "./shell.js";

const PACKAGE = /node_modules\/([\w.-]+)\//g;

test("everyday commands load no server code, and no large library as separate modules", async () => {
  const { env } = await cliScene();
  const apply = "apply examples/team.yaml --dry-run";
  for (const line of ["send Launch Hello", "tail Launch", "room", "inbox", apply]) {
    const { code, stderr } = await bandstand(line.split(" "), { env: { ...env, NODE_DEBUG: "esm" } });
    const packages = new Set([...stderr.matchAll(PACKAGE)].map(([, name]) => name));
    expect([code, [...packages].sort()]).toEqual([0, ["commander", "env-paths", "is-safe-filename"]]);
  }
});
