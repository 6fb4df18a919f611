import type { Command } from "commander";
import type { Progress } from "../../store/move/move-to-postgres.js";
import { plain } from "../terminal.js";
import { dataOption, storeLocation } from "./storage-options.js";

const PROGRESS_EVERY_MS = 2000;

const count = (value: number): string => value.toLocaleString("en-US");

async function migrate({ data, to }: { data: string; to: string }): Promise<void> {
  if (!to) throw new Error("--to needs the URL of an empty PostgreSQL database.");
  const { dataDir } = storeLocation({ data });
  const { moveToPostgres } = await import("../../store/move/move-to-postgres.js");
  let reportedAt = performance.now();
  const rows = await moveToPostgres(dataDir, to, ({ table, copied, total }: Progress) => {
    if (copied < total && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    console.error(`${table}: ${count(copied)} of ${count(total)} rows`);
  });
  console.log(`Moved ${count(rows)} rows. Every table was read back, and matches.`);
  console.log(plain(`Now serve with --database-url. The workspace in ${dataDir} is left as it was.`));
}

export function addMigrateCommand(program: Command): void {
  program
    .command("migrate")
    .description("Move a SQLite workspace to PostgreSQL; stop its server first")
    .requiredOption("--to <url>", "an empty PostgreSQL database")
    .addOption(dataOption())
    .addHelpText("after", "\nExample:\n  bandstand migrate --to postgres://bandstand@localhost/bandstand")
    .action(migrate);
}
