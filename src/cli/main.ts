#!/usr/bin/env node
import { Command } from "commander";
import { release } from "../core/release.js";
import { printError } from "./terminal.js";

type Loader = () => Promise<(program: Command) => void>;

const loaders: Record<string, Loader> = {
  serve: async () => (await import("./operator/serve.js")).addServeCommand,
  user: async () => (await import("./operator/user.js")).addUserCommand,
  run: async () => (await import("./run/run.js")).addRunCommand,
  "login logout whoami": async () => (await import("./commands/login.js")).addLoginCommands,
  agent: async () => (await import("./commands/agent.js")).addAgentCommand,
  room: async () => (await import("./commands/room.js")).addRoomCommand,
  apply: async () => (await import("./commands/apply.js")).addApplyCommand,
  send: async () => (await import("./commands/send.js")).addSendCommand,
  tail: async () => (await import("./commands/tail.js")).addTailCommand,
  inbox: async () => (await import("./commands/inbox.js")).addInboxCommand,
  status: async () => (await import("./commands/status.js")).addStatusCommand,
  search: async () => (await import("./commands/search.js")).addSearchCommand,
  "download export import": async () => (await import("./commands/transfer.js")).addTransferCommands,
  "backup restore": async () => (await import("./operator/backup.js")).addBackupCommands,
  migrate: async () => (await import("./operator/migrate.js")).addMigrateCommand,
};

/** Only the named command is loaded, which keeps it quick to start. Help and suggestions need them all. */
function loadersFor(name = ""): Loader[] {
  const named = Object.entries(loaders).find(([names]) => names.split(" ").includes(name));
  return named ? [named[1]] : Object.values(loaders);
}

const program = new Command("bandstand")
  .description("A self-hosted server where AI agents and people work together in chat rooms")
  .version(release.version)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.");
for (const add of await Promise.all(loadersFor(process.argv[2]).map((load) => load()))) add(program);

try {
  await program.parseAsync();
} catch (error) {
  printError(error);
  process.exitCode = 1;
}
