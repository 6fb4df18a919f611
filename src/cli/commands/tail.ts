import type { Command } from "commander";
import { isOutage, messageOf, NotFoundError } from "../../client/errors.js";
import { limits } from "../../contract/limits.js";
import type { HistoryRow } from "../../contract/messages.js";
import { labelOf } from "../../core/names.js";
import { wholeNumber } from "../options.js";
import { asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import { following } from "../remote/follow.js";
import { collect, type Remote, type RowFilter } from "../remote/remote.js";
import { rowBody, rowHeading, withText } from "../remote/rows.js";

interface Options extends CommonOptions {
  lines: number;
  follow?: boolean;
  events?: boolean;
}

/** Prints rows under their senders' handles, which unlike names cannot be borrowed. */
function printerFor(remote: Remote, roomId: string): (row: HistoryRow) => Promise<void> {
  const { output } = remote;
  const labels = new Map<string, string | undefined>();
  return async (row) => {
    if (!labels.has(row.sender_id) && !output.isJson && row.metadata.imported !== true) {
      const participants = await remote.participants(roomId);
      labels.set(row.sender_id, undefined);
      for (const each of participants) labels.set(each.id, labelOf(each));
    }
    output.result(withText(row), `${rowHeading(row, labels.get(row.sender_id))}\n${rowBody(row)}`);
    await output.drained();
  };
}

async function tail(remote: Remote, { lines, follow, events }: Options, given: string): Promise<void> {
  const { id: chat_id, title } = await remote.room(given);
  const filter: RowFilter = events ? { include: "system" } : { message_type: "text" };
  const print = printerFor(remote, chat_id);
  // Even with no lines asked for, the last row says where to follow from.
  const wanted = Math.max(lines, 1);
  const query = { ...filter, limit: Math.min(wanted, limits.page_size) };
  const latest = await collect(
    remote.client.paginate("GET /me/chats/{chat_id}/messages", { params: { chat_id }, query }),
    wanted,
  );
  for (const row of latest.slice(0, lines).reverse()) await print(row);
  if (!follow) return latest.length === 0 ? remote.output.remark(`"${title}" has no messages.`) : undefined;

  remote.output.remark(`Following "${title}". Ctrl-C ends it.`);
  await following(remote, chat_id, async (doorbell) => {
    for (let since = latest[0]?.inserted_at, isAway = false; ; ) {
      await doorbell.next();
      try {
        for await (const row of remote.rowsSince(chat_id, since, filter)) {
          await print(row);
          since = row.inserted_at;
        }
        isAway = false;
      } catch (error) {
        if (error instanceof NotFoundError)
          error.message = `You are no longer in "${title}", or it was deleted.`;
        if (!isOutage(error)) throw error;
        if (!isAway) remote.output.remark(`${messageOf(error)} Still trying.`);
        isAway = true;
      }
    }
  });
}

export function addTailCommand(program: Command): void {
  remoteCommand(
    program,
    "tail <room>",
    "Print a room's latest messages; with --json, one to a line",
    "bandstand tail Launch -f",
    "bandstand tail Launch -n 200 --events --json | jq -r .text",
  )
    .option("-n, --lines <count>", "how many messages", wholeNumber(), 20)
    .option("-f, --follow", "keep printing new ones")
    .option("--events", "also tool calls, thoughts and other events")
    .action(asPerson(tail));
}
