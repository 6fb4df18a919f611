import type { HistoryRow } from "bandstand/client";
import { type RefObject, useEffect, useRef } from "react";
import { client } from "../../data/client";
import { useMe } from "../../data/session";
import { useUnread } from "../../data/workspace";

const MARK_EVERY_MS = 400;

/** Tells the server how far the reader has got. Returns the first message that was unread when they came in. */
export function useReadMarker(
  roomId: string,
  rows: HistoryRow[],
  timeline: RefObject<HTMLElement | null>,
  isAtLatest: boolean,
): string | undefined {
  const me = useMe();
  const unread = useUnread().data?.find(({ chat_room_id }) => chat_room_id === roomId);
  const latest = useRef<string>(undefined);
  const arrival = useRef<{ firstUnread: string | undefined }>(undefined);

  if (!arrival.current && unread && rows.length > 0) {
    const isNew = (row: HistoryRow): boolean =>
      row.message_type === "text" && row.sender_id !== me.id && row.inserted_at > (unread.read_at ?? "");
    arrival.current = { firstUnread: unread.unread_count > 0 ? rows.find(isNew)?.id : undefined };
  }
  latest.current = rows.at(-1)?.id;

  const isDue = isAtLatest && (unread?.unread_count ?? 0) > 0;
  useEffect(() => {
    if (!isDue) return;
    const timer = setInterval(() => {
      // A panel or another tab of the room may be in front of it.
      if (document.hidden || !timeline.current?.checkVisibility({ visibilityProperty: true })) return;
      const input = { params: { chat_id: roomId }, body: { message_id: latest.current }, retries: 0 };
      // The count stays above zero if this fails, so the next tick tries again.
      client.request("PUT /me/chats/{chat_id}/read", input).catch(() => {});
    }, MARK_EVERY_MS);
    return () => clearInterval(timer);
  }, [isDue, roomId, timeline]);

  return arrival.current?.firstUnread;
}
