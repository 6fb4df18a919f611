import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { messageOf, UnauthorizedError } from "../../client/errors.js";
import { findSession } from "../session.js";
import { type SessionOptions, withSessionOptions } from "../session-options.js";
import { asJson, Output } from "./output.js";
import { Remote } from "./remote.js";

export interface CommonOptions extends SessionOptions {
  json?: boolean;
}

/** Beyond 0 for success and 1 for a command that could not be done. */
export const ExitCode = { AgentStuck: 2, TimedOut: 3, NoReply: 4 } as const;

/** Declares a command that talks to a server. `usage` is its name and its arguments. A group runs its `list` by default. */
export function remoteCommand(
  parent: Command,
  usage: string,
  description: string,
  ...examples: string[]
): Command {
  const lines = examples.map((example) => `\n  ${example}`).join("");
  const isDefault = usage === "list";
  const command = parent
    .command(usage, { isDefault })
    .description(description)
    .option("--json", "print JSON");
  if (isDefault) command.allowExcessArguments().hook("preAction", refuseMistypedCommand);
  return withSessionOptions(command).addHelpText(
    "after",
    `\nExample${examples.length > 1 ? "s" : ""}:${lines}`,
  );
}

/** A default command is handed any word that names none of its siblings. */
function refuseMistypedCommand(list: Command): void {
  if (list.args.length === 0) return;
  const names = list.parent?.commands.map((each) => each.name());
  list.error(`error: unknown command '${list.args[0]}'. There are: ${names?.join(", ")}.`);
}

type Action = (...given: unknown[]) => Promise<void>;

/** An action that has no key yet. With `--json`, its failure is JSON too. */
export function standalone<Options extends CommonOptions, Operands extends unknown[]>(
  run: (output: Output, options: Options, ...operands: Operands) => Promise<void>,
): Action {
  return async (...given) => {
    // Uploads and downloads use fetch, and optimizing its HTTP parser costs more than a small file does.
    setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
    // A reader such as `head` has seen enough.
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.stderr.write(`error: ${error.message}\n`);
      process.exit(error.code === "EPIPE" ? undefined : 1);
    });
    const command = given.at(-1) as Command;
    const options = command.opts<Options>();
    try {
      await run(new Output(options.json ?? false), options, ...(command.processedArgs as Operands));
    } catch (error) {
      if (!options.json) throw error;
      const { code = "failed" } = error as { code?: string };
      process.stderr.write(`${asJson({ error: { code, message: messageOf(error) } })}\n`);
      process.exitCode = 1;
    }
  };
}

/** An action for a person's key or an agent's. */
export function asAnyone<Options extends CommonOptions, Operands extends unknown[]>(
  run: (remote: Remote, options: Options, ...operands: Operands) => Promise<void>,
): Action {
  return standalone(async (output, options: Options, ...operands: Operands) => {
    const session = await findSession(options);
    await run(new Remote(session, output), options, ...operands).catch((error) => {
      if (error instanceof UnauthorizedError) error.message += ` It came from ${session.keySource}.`;
      throw error;
    });
  });
}

export function asPerson<Options extends CommonOptions, Operands extends unknown[]>(
  run: (remote: Remote, options: Options, ...operands: Operands) => Promise<void>,
): Action {
  return asAnyone(async (remote, options: Options, ...operands: Operands) => {
    remote.requirePerson("This command");
    await run(remote, options, ...operands);
  });
}
