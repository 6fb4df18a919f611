import type { HistoryRow } from "bandstand/client";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { messagePath } from "../paths";
import { MessageLine } from "./message-line";

/** A row shown away from the timeline, with the way back to it. */
export function QuotedRow({ row }: { row: HistoryRow }): ReactElement {
  return (
    <div className="quoted-row card">
      <MessageLine row={row} />
      <Link className="link" href={messagePath(row.chat_room_id, row.id)}>
        Show in the timeline
      </Link>
    </div>
  );
}
