import { once } from "node:events";
import { plain } from "../terminal.js";

const PROGRESS_EVERY_MS = 2000;

/** JSON leaves DEL and the C1 controls as they are, and terminals act on those. */
export function asJson(value: unknown): string {
  return JSON.stringify(value).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** Results go to standard output, and all else to standard error. Neither can carry a control sequence. */
export class Output {
  constructor(readonly isJson: boolean) {}

  result(value: unknown, text: string): void {
    const shown = this.isJson ? asJson(value) : plain(text);
    if (shown) process.stdout.write(`${shown}\n`);
  }

  /** Columns under headings. `whenEmpty` is a remark, so that a pipe gets nothing. */
  async table<Item>(
    items: Item[],
    columns: Record<string, (item: Item) => string>,
    whenEmpty: string,
  ): Promise<void> {
    if (items.length === 0) this.remark(whenEmpty);
    const rows = items.map((item) => Object.values(columns).map((cell) => oneLine(plain(cell(item)))));
    this.result(
      items,
      this.isJson || rows.length === 0 ? "" : await aligned([Object.keys(columns), ...rows]),
    );
  }

  /** Keeps a slow reader from filling this process's memory. */
  async drained(): Promise<void> {
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }

  /** For a person who is reading along. */
  remark(text: string): void {
    if (!this.isJson) process.stderr.write(`${plain(text)}\n`);
  }

  /** Says how long work stands, every two seconds until it ends. */
  async progress<Result>(work: Promise<Result>, describe: () => string): Promise<Result> {
    const timer = setInterval(() => this.remark(describe()), PROGRESS_EVERY_MS);
    return work.finally(() => clearInterval(timer));
  }
}

async function aligned(rows: string[][]): Promise<string> {
  // Measuring other scripts needs Unicode tables that are slow to load.
  const isAscii = rows.every((row) => row.every((cell) => /^[ -~]*$/.test(cell)));
  const widthOf = isAscii ? (cell: string) => cell.length : (await import("string-width")).default;
  const widths = (rows[0] as string[]).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column] as string)), 0),
  );
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] as number) - widthOf(cell));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Keeps a text's own lines from passing for the command's. */
export const indented = (text: string): string => text.replace(/^(?=.)/gm, "  ");

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function size(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** In this machine's time zone, as 2027-01-04 09:30:00. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
}
