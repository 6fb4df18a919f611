import type { HistoryRow } from "bandstand/client";
import { CircleAlert, CornerDownRight, Pin, RotateCw } from "lucide-react";
import { memo, type ReactElement } from "react";
import { Link } from "wouter";
import { Avatar } from "../../ui/avatar";
import { formatClock, formatMoment } from "../../ui/format";
import { Badge } from "../../ui/states";
import { classes } from "../../ui/style";
import { messagePath } from "../paths";
import { useRoom } from "../room-context";
import { Attachments } from "./attachments";
import { Attention } from "./attention";
import { Body } from "./body";
import { MessageMenu } from "./message-menu";
import { Receipts } from "./receipts";
import { senderOf } from "./sender";

function Marks({ row }: { row: HistoryRow }): ReactElement {
  const { pinned, retry_of, resolves } = row.metadata;
  const isText = row.message_type === "text";
  const original = (id: unknown, label: string, Icon: typeof Pin): ReactElement => (
    <Link className="badge" data-tone="neutral" href={messagePath(row.chat_room_id, String(id))}>
      <Icon />
      {label}
    </Link>
  );
  return (
    <>
      {isText && pinned === true && (
        <Badge tone="accent" icon={Pin}>
          Pinned
        </Badge>
      )}
      {isText && Boolean(retry_of) && original(retry_of, "Sent again", RotateCw)}
      {isText && Boolean(resolves) && original(resolves, "Answer", CornerDownRight)}
    </>
  );
}

interface Props {
  row: HistoryRow;
  continues?: boolean;
  isAnswered?: boolean;
  isTarget?: boolean;
}

/** A message, a question or an error. */
export const MessageLine = memo(function MessageLine({
  row,
  continues,
  isAnswered = false,
  isTarget,
}: Props): ReactElement {
  const sender = senderOf(row, useRoom().participants);
  const stamp = (
    <Link
      className="stamp"
      href={messagePath(row.chat_room_id, row.id)}
      title={formatMoment(row.inserted_at)}
    >
      <time dateTime={row.inserted_at}>{formatClock(row.inserted_at)}</time>
    </Link>
  );
  return (
    <article
      className={classes("message", continues && "continues", isTarget && "targeted")}
      aria-label={`${sender.name} at ${formatClock(row.inserted_at)}`}
    >
      {continues ? stamp : <Avatar of={sender} />}
      <div className="message-main">
        {!continues && (
          <div className="message-head row">
            <strong className="truncate">
              <bdi>{sender.name}</bdi>
            </strong>
            {stamp}
            <Marks row={row} />
          </div>
        )}
        {row.message_type === "attention" && <Attention row={row} isAnswered={isAnswered} />}
        {row.message_type === "error" && (
          <div className="callout row" data-tone="bad">
            <CircleAlert className="toned" />
            <Body row={row} />
          </div>
        )}
        {row.message_type === "text" && (
          <>
            <Body row={row} />
            {row.updated_at > row.inserted_at && (
              <span className="faint" title={formatMoment(row.updated_at)}>
                (edited)
              </span>
            )}
            <Attachments roomId={row.chat_room_id} files={row.attachments} />
            <Receipts message={row} />
          </>
        )}
      </div>
      <MessageMenu row={row} />
    </article>
  );
});
