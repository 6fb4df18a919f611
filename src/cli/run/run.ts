import { type Command, InvalidArgumentError, Option } from "commander";
import { normalizeHandle } from "../../core/text.js";
import { wholeNumber } from "../options.js";
import { withSessionOptions } from "../session-options.js";
import type { RunOptions } from "./run-process.js";

/** Node's timers end a little above 24 days. */
const LONGEST_TIMEOUT_SECONDS = 24 * 24 * 3600;

function addHandles(given: string, earlier: string[] = []): string[] {
  const handles = given.split(",").map(normalizeHandle);
  if (handles.every((handle) => /^[a-z\d][\w.-]*(\/[\w-]+)?$/.test(handle))) return [...earlier, ...handles];
  throw new InvalidArgumentError("Give handles, such as ops or ops/reviewer.");
}

const EXAMPLES = `
Examples:
  bandstand run --as Shout -- tr a-z A-Z
  bandstand run --as Coder --acp -- gemini --acp
  BANDSTAND_API_KEY=AGENT_KEY bandstand run --allow ops -- ./report.sh`;

export function addRunCommand(program: Command): void {
  withSessionOptions(program.command("run"))
    .summary("Make a program an agent")
    .description("Make a program an agent: each mention is its input, and its output is the reply")
    .usage("[options] -- <command> [args...]")
    .argument("<command>", "the program")
    .argument("[args...]", "its arguments")
    .passThroughOptions()
    .option("--as <name>", "be this agent of yours, and register it if it is new")
    .option("--acp", "the program speaks the Agent Client Protocol")
    .option("--allow <handles>", "also act for these, besides the owner and the owner's agents", addHandles)
    .addOption(new Option("--allow-anyone", "act for everyone in the agent's rooms").conflicts("allow"))
    .option(
      "--timeout <seconds>",
      "fail a turn after this long; 0 for never",
      wholeNumber(0, LONGEST_TIMEOUT_SECONDS),
      3600,
    )
    .option("--concurrency <rooms>", "how many rooms may have a turn at once", wholeNumber(1, 1000), 4)
    .addHelpText("after", EXAMPLES)
    .action(async (command: string, args: string[], options: RunOptions) => {
      const { runUntilStopped } = await import("./run-process.js");
      await runUntilStopped(command, args, options);
    });
}
