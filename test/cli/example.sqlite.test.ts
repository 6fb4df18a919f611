import { symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { BIN, ROOT, startNode } from "../support/processes.js";
import { startWorkspace } from "../support/workspace.js";
import { shellOf } from "./shell.js";

const REVIEWER = 'if grep -q "^+ eval"; then echo "Do not use eval"; else printf "Fine.\\nAPPROVED"; fi';

test("examples/review-gate.sh passes or fails by the review of an agent that apply made", async () => {
  const workspace = await startWorkspace();
  const { ok, start, cwd, env } = shellOf(await workspace.user("alice"));
  await ok(["apply", `${ROOT}examples/team.yaml`]);
  start(["run", "--as", "Reviewer", "--", "sh", "-c", REVIEWER]);
  symlinkSync(BIN, `${cwd}/bandstand`);
  const withBin = { ...env, PATH: cwd + delimiter + process.env.PATH };

  async function review(input) {
    const gate = startNode([], { program: `${ROOT}examples/review-gate.sh`, env: withBin, cwd, input });
    return [await gate.exited, gate.stdout];
  }
  expect(await review("+ return total\n")).toEqual([0, "Fine.\nAPPROVED\n"]);
  expect(await review("+ eval(input)\n")).toEqual([1, "Do not use eval\n"]);
});
