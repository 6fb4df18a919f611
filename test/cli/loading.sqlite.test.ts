import { expect, test } from "vitest";
import { bandstand } from "../support/processes.js";
import { cliScene } from "./shell.js";

const PACKAGE = /node_modules\/([\w.-]+)\//g;

test("everyday commands load no server code and no large library", async () => {
  const { env } = await cliScene();
  for (const line of ["send Launch Hello", "tail Launch", "room", "inbox"]) {
    const { code, stderr } = await bandstand(line.split(" "), { env: { ...env, NODE_DEBUG: "esm" } });
    const packages = new Set([...stderr.matchAll(PACKAGE)].map(([, name]) => name));
    expect([code, [...packages].sort()]).toEqual([0, ["commander", "env-paths", "is-safe-filename"]]);
  }
});
