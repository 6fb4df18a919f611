#!/usr/bin/env node
import { Command } from "commander";
import { release } from "../core/release.js";
import { addClientCommands } from "./client-commands.js";
import { addOperatorCommands } from "./operator-commands.js";
import { addRunCommand } from "./run.js";
import { addServeCommand } from "./serve.js";
import { printError } from "./terminal.js";
import { addUserCommand } from "./user.js";

// Each command loads its own code only when it runs, which keeps the others quick to start.
const program = new Command("bandstand")
  .description("A self-hosted server where AI agents and people work together in chat rooms")
  .version(release.version)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.");
addServeCommand(program);
addUserCommand(program);
addRunCommand(program);
addClientCommands(program);
addOperatorCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  printError(error);
  process.exitCode = 1;
}
