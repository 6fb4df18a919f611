import type { HistoryRow } from "bandstand/client";
import { Info, Users } from "lucide-react";
import type { ReactElement } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { spellMentions } from "../../text/mentions";
import { formatClock, formatDay, formatList, plural } from "../../ui/format";
import { useNow } from "../../ui/time";
import { useRoom } from "../room-context";
import type { Item } from "./fold";
import { MessageLine } from "./message-line";
import { RunLine } from "./run-line";
import { senderName } from "./sender";

const HOLDS: unknown[] = ["loop_held", "budget_spent"];
const MOST_NAMES = 6;
const MOST_CHARACTERS = 2000;

function describeMoves(rows: HistoryRow[]): string {
  const byAction = Map.groupBy(rows, ({ metadata }) => (metadata.action === "left" ? "left" : "joined"));
  return [...byAction]
    .map(([action, moves]) => {
      const names = [...new Set(moves.map(senderName))];
      const others = names.length - MOST_NAMES;
      return `${formatList(others > 0 ? [...names.slice(0, MOST_NAMES), plural(others, "other")] : names)} ${action}`;
    })
    .join("; ");
}

function DayDivider({ at }: { at: string }): ReactElement {
  return <div className="divider">{useNow((now) => formatDay(at, now))}</div>;
}

function Content({ item, target }: { item: Item; target: string | undefined }): ReactElement {
  const { participants } = useRoom();
  const { first: row } = item;
  const aside = (icon: ReactElement, text: string): ReactElement => (
    <p className="aside" data-tone={HOLDS.includes(row.metadata.action) ? "warn" : undefined}>
      {icon}
      <span>
        {text} <time dateTime={row.inserted_at}>{formatClock(row.inserted_at)}</time>
      </span>
    </p>
  );
  switch (item.kind) {
    case "day":
      return <DayDivider at={row.inserted_at} />;
    case "unread":
      return <div className="divider unread">New</div>;
    case "run":
      return <RunLine id={item.key} steps={item.steps} target={target} />;
    case "moves":
      return aside(<Users />, describeMoves(item.rows));
    case "row":
      if (row.message_type === "system")
        return aside(
          <Info />,
          `${row.metadata.imported ? "Imported: " : ""}${spellMentions(row.content.slice(0, MOST_CHARACTERS), participants)}`,
        );
      return (
        <MessageLine
          row={row}
          continues={item.continues}
          isAnswered={item.isAnswered}
          isTarget={row.id === target}
        />
      );
  }
}

/** One line of the timeline. A row that cannot be drawn must not take the room down with it. */
export function Line({ item, target }: { item: Item; target?: string | undefined }): ReactElement {
  const fallback = (
    <p className="aside">
      <Info />
      <span className="plain-text">{item.first.content.slice(0, MOST_CHARACTERS)}</span>
    </p>
  );
  return (
    <ErrorBoundary fallback={fallback}>
      <Content item={item} target={target} />
    </ErrorBoundary>
  );
}
