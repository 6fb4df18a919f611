import { createReadStream, createWriteStream, existsSync, rmSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { limits } from "../../contract/limits.js";
import type { ExportFormat } from "../../contract/routes/transfer.js";
import { asAnyone, asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import { requireFileWithin } from "../remote/input.js";
import { size } from "../remote/output.js";
import type { Remote } from "../remote/remote.js";
import { plain } from "../terminal.js";

interface SaveOptions extends CommonOptions {
  output?: string;
  force?: boolean;
}

function requireReplaceable({ output: path, force }: SaveOptions): void {
  if (path && !existsSync(dirname(path))) throw new Error(`There is no folder ${dirname(path)}.`);
  if (!path || !existsSync(path)) return;
  if (!statSync(path).isFile())
    throw new Error(`${path} is not a file. Leave out --output to write to a pipe.`);
  if (!force) throw new Error(`${path} exists. Add --force to replace it.`);
}

async function* forTerminal(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield plain(decoder.decode(chunk, { stream: true }));
}

/** The file appears whole or not at all. */
async function writeFile(path: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      rmSync(draft, { force: true });
      process.kill(process.pid, signal);
    });
  }
  try {
    await pipeline(chunks, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function save(
  { output }: Remote,
  options: SaveOptions,
  fetchIt: () => Promise<Response>,
): Promise<void> {
  const path = options.output;
  requireReplaceable(options);
  const { body } = await fetchIt();
  let bytes = 0;
  async function* received(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of body ?? []) {
        bytes += chunk.length;
        yield chunk;
      }
    } catch {
      throw new Error(`The download broke off after ${size(bytes)}.`);
    }
  }
  const { stdout } = process;
  if (!path && stdout.isTTY) return pipeline(forTerminal(received()), stdout, { end: false });
  const writing = path ? writeFile(path, received()) : pipeline(received(), stdout, { end: false });
  await output.progress(writing, () => `Received ${size(bytes)}`);
  if (path) output.result({ path, bytes }, `Wrote ${path} (${size(bytes)}).`);
}

async function download(remote: Remote, options: SaveOptions, room: string, file_id: string): Promise<void> {
  const params = { chat_id: (await remote.room(room)).id, file_id };
  await save(remote, options, () =>
    remote.client.fetch(`GET /${remote.root}/chats/{chat_id}/files/{file_id}`, { params }),
  );
}

async function exportRoom(
  remote: Remote,
  options: SaveOptions & { format?: ExportFormat },
  room: string,
): Promise<void> {
  const { id } = await remote.room(room);
  const format = options.format ?? (/\.(md|markdown)$/i.test(options.output ?? "") ? "markdown" : "json");
  await save(remote, options, () =>
    remote.client.fetch("GET /me/chats/{id}/export", { params: { id }, query: { format } }),
  );
}

async function importRoom(remote: Remote, _: CommonOptions, path: string): Promise<void> {
  const { client, output } = remote;
  if (path !== "-") await requireFileWithin(path, limits.import_bytes);
  const source = path === "-" ? process.stdin : createReadStream(path);
  let bytes = 0;
  async function* counting(): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  const body = Readable.toWeb(Readable.from(counting(), { objectMode: false })) as ReadableStream<Uint8Array>;
  const importing = client.request("POST /me/chats/import", {
    body,
    headers: { "content-type": "application/json" },
  });
  const { data } = await output
    .progress(
      importing,
      () => `Sent ${size(bytes)}${source.readableEnded ? ". The server is storing it." : ""}`,
    )
    .finally(() => source.destroy());
  const room = await remote.room(data.id);
  output.result(room, room.id);
  output.remark(`Imported "${room.title}".`);
  if (await remote.isTitleTaken(room.title, room.id))
    output.remark(
      `Two rooms now have that title. To tell them apart: bandstand room rename ${room.id} TITLE`,
    );
}

function withOutputFile(command: Command): Command {
  return command
    .option("-o, --output <file>", "write to this file, not to standard output")
    .option("--force", "replace the file if it exists");
}

export function addTransferCommands(program: Command): void {
  withOutputFile(
    remoteCommand(
      program,
      "download <room> <file-id>",
      "Save an attached file; `tail` shows its id",
      "bandstand download Launch 01a0c3e2-5b7d-7c41-9e02-6f1d8a3b4c55 -o report.pdf",
    ),
  ).action(asAnyone(download));
  withOutputFile(
    remoteCommand(
      program,
      "export <room>",
      "Write out a room's whole history",
      "bandstand export Launch -o launch.json",
      "bandstand export Launch --format markdown | less",
    ),
  )
    .addOption(
      new Option("--format <format>", "json, unless the file's name ends in .md").choices([
        "json",
        "markdown",
      ]),
    )
    .action(asPerson(exportRoom));
  remoteCommand(
    program,
    "import <file>",
    "Make a new room from a JSON export, ours or Band's, and print its id",
    "bandstand import launch.json",
    "gunzip -c launch.json.gz | bandstand import -",
  ).action(asPerson(importRoom));
}
