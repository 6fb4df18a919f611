import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { limits } from "../../contract/limits.js";
import { addressees, recipientsOf } from "../../core/messages/recipients.js";
import { labelOf } from "../../core/names.js";
import { repeated } from "../options.js";
import { asAnyone, type CommonOptions, remoteCommand } from "../remote/command.js";
import { requireFileWithin, textFrom } from "../remote/input.js";
import type { Remote } from "../remote/remote.js";

interface Options extends CommonOptions {
  to?: string[];
  note?: boolean;
  file?: string[];
  wait?: boolean;
  timeout: number;
  idempotencyKey?: string;
}

const LONGEST_TIMEOUT_SECONDS = 7 * 86_400;
const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600 };

function seconds(text: string): number {
  const [, count, unit = "s"] = /^(\d+(?:\.\d+)?)([smh])?$/.exec(text) ?? [];
  const value = Number(count) * (SECONDS_IN[unit] as number);
  if (value > 0 && value <= LONGEST_TIMEOUT_SECONDS) return value;
  throw new InvalidArgumentError("Give a time of up to a week, such as 90, 30s, 10m or 2h.");
}

async function upload({ client, root, output }: Remote, chat_id: string, paths: string[]): Promise<string[]> {
  if (paths.length > limits.attachments_per_message)
    throw new Error(`A message takes at most ${limits.attachments_per_message} files.`);
  for (const path of paths) await requireFileWithin(path, limits.file_bytes);
  const ids: string[] = [];
  for (const path of paths) {
    const headers = { "x-file-name": encodeURIComponent(basename(path)) };
    const input = { params: { chat_id }, headers, body: await readFile(path) };
    const uploading = client.request(`PUT /${root}/chats/{chat_id}/files`, input);
    ids.push((await output.progress(uploading, () => `Uploading ${path}`)).data.id);
  }
  return ids;
}

async function send(remote: Remote, options: Options, given: string, words: string[]): Promise<void> {
  const { to, note, file = [], wait, idempotencyKey } = options;
  if (wait) remote.requirePerson("--wait");
  const [me, { id: chat_id }] = await Promise.all([remote.me(), remote.room(given)]);
  const text = await textFrom(words);
  if (!text.trim()) throw new Error("There is no text to send.");
  // A handle in a piped log or diff must not wake anyone whom the command line did not name.
  const typed = words.length > 1 && words.at(-1) === "-" ? words.join(" ") : text;
  const draft = { text: typed, to, senderId: me.id };
  const ids = (note ? addressees : recipientsOf)(draft, await remote.participants(chat_id));
  const attachment_ids = await upload(remote, chat_id, file);
  const { data } = await remote.client.request(
    `POST /${remote.root}/chats/{chat_id}/${note ? "notes" : "messages"}`,
    {
      params: { chat_id },
      body: { message: { content: text, mentions: ids.map((id) => ({ id })), attachment_ids } },
      idempotencyKey: idempotencyKey && encodeURIComponent(idempotencyKey),
    },
  );
  for (const { message } of data.warnings ?? []) remote.output.remark(message);
  const sent = { ...data, chat_room_id: chat_id };
  if (wait)
    return (await import("../remote/replies.js")).printReplies(remote, sent, me.handle, options.timeout);
  remote.output.result(sent, data.id);
  remote.output.remark(note ? "Posted a note." : `Sent to ${data.recipients.map(labelOf).join(", ")}.`);
}

export function addSendCommand(program: Command): void {
  remoteCommand(
    program,
    "send <room> [text...]",
    "Send a message, and print its id or, with --wait, the reply",
    'bandstand send Launch "@reviewer is the plan sound?" --wait',
    'git diff | bandstand send Launch --wait "@reviewer review this" -   # a last - adds the input',
    "bandstand send Launch --to planner --file spec.pdf < request.md",
  )
    .option("--to <who>", "wake these, not those named in the text; repeat it for several", repeated)
    .option("--note", "wake nobody")
    .option("--file <path>", "attach a file; repeat it for several", repeated)
    .addOption(new Option("--wait", "wait for the replies").conflicts("note"))
    .addOption(
      new Option("--timeout <time>", "how long to wait")
        .default(600, "10m")
        .argParser(seconds)
        .implies({ wait: true }),
    )
    .addOption(
      new Option("--idempotency-key <key>", "a repeat with this key within a day posts nothing").conflicts(
        "file",
      ),
    )
    .addHelpText(
      "after",
      "\nWith --wait, the exit code is 2 if an agent failed, 3 on a timeout, and 4 if one finished\nwithout a reply.",
    )
    .action(asAnyone(send));
}
