import type { Command } from "commander";
import { addBackupCommands } from "./backup.js";
import { addMigrateCommand } from "./migrate.js";

export function addOperatorCommands(program: Command): void {
  addBackupCommands(program);
  addMigrateCommand(program);
}
