import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { HistoryQuery } from "#contract/routes/messages";
import { useTopic } from "../../data/session";
import { toast } from "../../ui/toast";
import { RoomFeed } from "./feed";

/** Reading after the join leaves no gap. If the socket is down, the history is still worth showing. */
const LONGEST_WAIT_FOR_JOIN_MS = 300;
const RESYNC_AGAIN_MS = 2000;

/** A room's rows, or those of one type, open on `target` or else on the latest. */
export function useFeed(roomId: string, type: HistoryQuery["message_type"], target?: string): RoomFeed {
  const feed = useMemo(() => new RoomFeed(roomId, type), [roomId, type]);
  const [isReady, setReady] = useState(false);
  useTopic("chat_room", roomId, {
    onJoin: () => (isReady ? feed.resync() : setReady(true)),
    message_created: (created) => feed.receive({ created }),
    message_updated: (updated) => feed.receive({ updated }),
    message_deleted: ({ id }) => feed.receive({ deleted: id }),
    event_created: (event) =>
      feed.receive({ created: { ...event, sender_name: event.sender_name ?? undefined, attachments: [] } }),
  });
  useEffect(() => {
    const timer = setTimeout(() => setReady(true), LONGEST_WAIT_FOR_JOIN_MS);
    return () => clearTimeout(timer);
  }, []);
  useEffect(() => {
    const timer = setInterval(() => {
      const { isStale, isLoading } = feed.store.getState();
      if (isStale && !isLoading) void feed.resync();
    }, RESYNC_AGAIN_MS);
    return () => clearInterval(timer);
  }, [feed]);
  const open = useEffectEvent(
    async () => (await feed.open(target)) || toast("That message has been deleted.", "bad"),
  );
  useEffect(() => {
    // Opening a panel takes the target out of the address, and must not move the reader.
    if (isReady && (target || feed.store.getState().epoch === 0)) void open();
  }, [feed, target, isReady]);
  return feed;
}
