import type { HistoryRow } from "bandstand/client";
import { type ReactElement, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useLocation } from "wouter";
import { useStore } from "zustand";
import { useMe } from "../../data/session";
import { spellMentions } from "../../text/mentions";
import { formatDate } from "../../ui/format";
import { hasKeyboard } from "../../ui/keys";
import { Failure, Skeleton } from "../../ui/states";
import { classes } from "../../ui/style";
import { DropArea } from "../composer/attaching";
import { Composer } from "../composer/composer";
import { focusComposer } from "../composer/focus";
import { roomPath } from "../paths";
import { useRoom } from "../room-context";
import { type Filter, passes, serverTypeOf } from "./filter";
import { Folder } from "./fold";
import { editMessage } from "./message-menu";
import { Scroller } from "./scroller";
import { mentionsOf, senderName } from "./sender";
import { useFeed } from "./use-feed";
import { useReadMarker } from "./use-read-marker";
import "./timeline.css";

/** Says each new message to a screen reader, which cannot follow a list that mounts lines as it scrolls. */
function Announcer({ latest }: { latest: HistoryRow | undefined }): ReactElement {
  const first = useRef(latest?.id);
  const isNew = latest && latest.id !== first.current;
  return (
    <div className="visually-hidden" aria-live="polite">
      {isNew &&
        `New message from ${senderName(latest)}: ${spellMentions(latest.content, mentionsOf(latest) ?? []).slice(0, 200)}`}
    </div>
  );
}

interface Props {
  filter: Filter;
  target: string | undefined;
  /** Behind another tab of the room it stays laid out, and so keeps the reader's place. */
  isConcealed: boolean;
}

export function Timeline({ filter, target, isConcealed }: Props): ReactElement {
  const me = useMe();
  const { room } = useRoom();
  const [, navigate] = useLocation();
  const feed = useFeed(room.id, serverTypeOf(filter), target);
  const state = useStore(feed.store);
  const { rows, hasOlder, epoch } = state;
  const [isFollowing, setFollowing] = useState(false);
  const isFiltered = filter.kinds.length + filter.senders.length > 0;
  const area = useRef<HTMLDivElement>(null);
  const firstUnread = useReadMarker(room.id, rows, area, isFollowing && !isFiltered);
  const [folder] = useState(() => new Folder());
  const items = useMemo(
    () => folder.fold(rows, { shows: (row) => passes(filter, row), atStart: !hasOlder, firstUnread }),
    [folder, rows, filter, hasOlder, firstUnread],
  );

  useLayoutEffect(() => {
    if (!isConcealed && hasKeyboard()) focusComposer();
  }, [isConcealed]);

  function jumpToLatest(): void {
    if (target) navigate(roomPath(room.id));
    void feed.open();
  }

  function editLast(): void {
    const last = rows.findLast((row) => row.message_type === "text" && row.sender_id === me.id);
    if (last?.message_type === "text") editMessage(last);
  }

  const intro = (
    <div className="intro">
      <h2 className="truncate">{room.title}</h2>
      <p className="soft">
        {isFiltered && items.length === 0
          ? "Nothing in this room matches the filter."
          : `Created ${formatDate(room.inserted_at)}. An agent wakes only when it is mentioned.`}
      </p>
    </div>
  );

  return (
    <DropArea ref={area} className={classes("conversation", isConcealed && "concealed")}>
      {epoch > 0 ? (
        <>
          <Scroller
            key={`${epoch} ${JSON.stringify(filter)}`}
            feed={feed}
            state={state}
            items={items}
            intro={intro}
            onJumpToLatest={jumpToLatest}
            onFollowing={setFollowing}
          />
          <Announcer
            latest={state.hasNewer ? undefined : rows.findLast((row) => row.message_type === "text")}
          />
        </>
      ) : (
        <div className="timeline">
          {state.error ? (
            <Failure error={state.error} retry={() => feed.open(target)} />
          ) : (
            <Skeleton rows={6} />
          )}
        </div>
      )}
      <Composer onSend={() => isFollowing || jumpToLatest()} onEditLast={editLast} />
    </DropArea>
  );
}
