import type { HistoryRow } from "bandstand/client";
import { dayOf, MINUTE } from "../../ui/format";
import { randomKey } from "../../ui/random-key";
import { callKey, type Step } from "./steps";

export type Item = { key: string; first: HistoryRow } & (
  | { kind: "day" | "unread" }
  | { kind: "row"; continues: boolean; isAnswered: boolean }
  | { kind: "run"; steps: Step[] }
  | { kind: "moves"; rows: HistoryRow[] }
);

const WORK = new Set(["tool_call", "tool_result", "thought", "task"]);
const SAME_BREATH = 5 * MINUTE;

interface Context {
  shows(row: HistoryRow): boolean;
  /** Whether the rows begin where the room does. */
  atStart: boolean;
  /** The first message that the reader had not seen. */
  firstUnread?: string | undefined;
}

function continues(previous: Item | undefined, row: HistoryRow): boolean {
  if (previous?.kind !== "row" || previous.first.sender_id !== row.sender_id) return false;
  const isText = previous.first.message_type === "text" && row.message_type === "text";
  const isMarked = row.metadata.pinned || row.metadata.retry_of || row.metadata.resolves;
  return (
    isText && !isMarked && Date.parse(row.inserted_at) - Date.parse(previous.first.inserted_at) < SAME_BREATH
  );
}

/**
 * Turns rows into the timeline's lines. It remembers its last result, so that a line keeps its key and its
 * height when older rows arrive before it: otherwise the view would jump.
 */
export class Folder {
  #groupKeys = new Map<string, string>();
  #headed = new Set<string>();

  fold(rows: readonly HistoryRow[], { shows, atStart, firstUnread }: Context): Item[] {
    const items: Item[] = [];
    const calls = new Map<string | undefined, Step>();
    const answered = new Set(rows.map(({ metadata }) => metadata.resolves));
    let day = atStart ? "" : undefined;

    for (const row of rows.filter(shows)) {
      const call = row.message_type === "tool_result" ? calls.get(callKey(row)) : undefined;
      if (call && !call.result) {
        call.result = row;
        continue;
      }
      const today = dayOf(row.inserted_at);
      if (day !== undefined && day !== today) items.push({ kind: "day", key: today, first: row });
      day = today;
      if (row.id === firstUnread) items.push({ kind: "unread", key: "unread", first: row });

      const last = items.at(-1);
      const line = { key: row.id, first: row };
      if (WORK.has(row.message_type)) {
        const step = { row };
        if (row.message_type === "tool_call" && callKey(row)) calls.set(callKey(row), step);
        if (last?.kind === "run") last.steps.push(step);
        else items.push({ ...line, kind: "run", steps: [step] });
      } else if (row.message_type === "participant") {
        if (last?.kind === "moves") last.rows.push(row);
        else items.push({ ...line, kind: "moves", rows: [row] });
      } else {
        const isJoined = continues(last, row) && !this.#headed.has(row.id);
        items.push({ ...line, kind: "row", continues: isJoined, isAnswered: answered.has(row.id) });
      }
    }
    this.#remember(items);
    return items;
  }

  #remember(items: Item[]): void {
    const groupKeys = new Map<string, string>();
    const taken = new Set<string>();
    for (const item of items) {
      if (item.kind !== "run" && item.kind !== "moves") continue;
      const ids = rowsOf(item).map(({ id }) => id);
      const earlier = ids.map((id) => this.#groupKeys.get(id)).findLast((key) => key && !taken.has(key));
      // A group that a filter splits must not leave two with one key.
      item.key = earlier ?? randomKey();
      taken.add(item.key);
      for (const id of ids) groupKeys.set(id, item.key);
    }
    this.#groupKeys = groupKeys;
    this.#headed = new Set(items.flatMap((item) => (item.kind === "row" && !item.continues ? item.key : [])));
  }
}

export function rowsOf(item: Item): HistoryRow[] {
  if (item.kind === "run") return item.steps.flatMap(({ row, result }) => (result ? [row, result] : row));
  if (item.kind === "moves") return item.rows;
  return item.kind === "row" ? [item.first] : [];
}
