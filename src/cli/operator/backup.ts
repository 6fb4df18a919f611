import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { plain } from "../terminal.js";
import { type StorageOptions, storeLocation, withStorageOptions } from "./storage-options.js";

interface Options extends StorageOptions {
  force?: boolean;
}

function sqliteFolder(options: Options, instead: string): string {
  const { dataDir, databaseUrl } = storeLocation(options);
  if (databaseUrl) throw new Error(`This workspace is in PostgreSQL. Use ${instead}.`);
  return dataDir;
}

async function backUp(file: string, options: Options): Promise<void> {
  const dataDir = sqliteFolder(options, "pg_dump --format=custom --file=FILE URL");
  const path = resolve(file);
  (await import("../../store/sqlite/backup.js")).backUp(dataDir, path, options.force ?? false);
  console.log(
    plain(`Backed up ${dataDir} to ${path} (${statSync(path).size.toLocaleString("en-US")} bytes).`),
  );
}

async function restore(file: string, options: Options): Promise<void> {
  const dataDir = sqliteFolder(options, "pg_restore --single-transaction --no-owner --dbname=URL FILE");
  const path = resolve(file);
  const aside = (await import("../../store/sqlite/backup.js")).restore(dataDir, path, options.force ?? false);
  console.log(plain(`Restored ${path} into ${dataDir}.`));
  if (aside) console.log(plain(`The workspace that it replaced is kept as ${aside}.`));
}

export function addBackupCommands(program: Command): void {
  withStorageOptions(program.command("backup"))
    .description("Copy a SQLite workspace to one file, while the server runs or not")
    .argument("<file>", "where to write the copy")
    .option("--force", "replace the file if it exists")
    .addHelpText("after", "\nExample:\n  bandstand backup /var/backups/bandstand-monday.db")
    .action(backUp);
  withStorageOptions(program.command("restore"))
    .description("Put a backup into a data folder; stop its server first")
    .argument("<file>", "a file made by `bandstand backup`")
    .option("--force", "set aside the workspace that is in the folder")
    .addHelpText("after", "\nExample:\n  bandstand restore /var/backups/bandstand-monday.db --force")
    .action(restore);
}
