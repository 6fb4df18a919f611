import type { Command } from "commander";
import { limits } from "../../contract/limits.js";
import { excerpt } from "../../core/search/excerpt.js";
import { wholeNumber } from "../options.js";
import { asAnyone, type CommonOptions, remoteCommand } from "../remote/command.js";
import { oneLine } from "../remote/output.js";
import { collect, type Remote } from "../remote/remote.js";
import { rowBody, rowHeading, withText } from "../remote/rows.js";

const EXCERPT_CHARACTERS = 300;

interface Options extends CommonOptions {
  room?: string;
  limit: number;
}

async function search(remote: Remote, { room, limit }: Options, words: string[]): Promise<void> {
  const q = words.join(" ");
  const chat_id = room === undefined ? undefined : (await remote.room(room)).id;
  const query = { q, chat_id, limit: Math.min(limit + 1, limits.page_size) };
  const found = await collect(remote.client.paginate(`GET /${remote.root}/search`, { query }), limit + 1);
  const shown = found.slice(0, limit).map(withText);
  const texts = shown.map(
    (row) =>
      `${rowHeading(row)} in "${row.chat_room_title}"\n${rowBody(row, excerpt(oneLine(row.text), q, EXCERPT_CHARACTERS))}`,
  );
  remote.output.result(shown, texts.join("\n"));
  if (found.length === 0) remote.output.remark("Nothing has all of those words.");
  if (found.length > limit) remote.output.remark("There are more. Raise --limit to see them.");
}

export function addSearchCommand(program: Command): void {
  remoteCommand(
    program,
    "search <words...>",
    "Find the messages and events that have all the words, newest first",
    "bandstand search flaky test --room Launch",
  )
    .option("--room <room>", "in this room only")
    .option("-n, --limit <count>", "how many results", wholeNumber(), 20)
    .action(asAnyone(search));
}
