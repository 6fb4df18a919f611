import { resolve } from "node:path";
import type { Command } from "commander";
import { AgentKeys } from "../agent-keys.js";
import { asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import type { Remote } from "../remote/remote.js";

interface Options extends CommonOptions {
  keys?: string;
  dryRun?: boolean;
}

async function apply(remote: Remote, options: Options, path: string): Promise<void> {
  const [{ readTeamFile }, { planTeam }] = await Promise.all([
    import("../team/team-file.js"),
    import("../team/plan.js"),
  ]);
  const { output, session } = remote;
  const keys = new AgentKeys(session.url, options.keys && resolve(options.keys));
  const { steps, keyless } = await planTeam(remote, await readTeamFile(path), keys);
  const makesKeys = !options.dryRun && steps.some(({ change }) => change === "create_agent");
  if (makesKeys) await keys.requireWritable();
  for (const { text, run } of steps) {
    if (!options.dryRun) await run();
    if (!output.isJson) output.result(undefined, text);
  }
  const changes = steps.map(({ change, text }) => ({ change, text }));
  output.result(
    { changes, applied: !options.dryRun, keys_file: keys.path, agents_without_keys: keyless },
    "",
  );
  if (steps.length === 0) output.remark("Nothing to change.");
  else if (options.dryRun) output.remark("This was a dry run: nothing was changed.");
  if (makesKeys) output.remark(`The new keys are in ${keys.path}.`);
  for (const handle of keyless) output.remark(`@${handle} keeps its key, which is not in ${keys.path}.`);
}

export function addApplyCommand(program: Command): void {
  remoteCommand(
    program,
    "apply <file>",
    "Create or update the agents, rooms and members in a YAML file; it removes nothing",
    "bandstand apply team.yaml --dry-run",
    "bandstand apply team.yaml && bandstand run --as Planner -- ./planner.sh",
  )
    .option("--keys <file>", "save new keys here, not with your other agents' keys")
    .option("--dry-run", "list the changes, and make none")
    .action(asPerson(apply));
}
