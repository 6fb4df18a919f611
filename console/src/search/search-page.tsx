import { readableText } from "bandstand/client";
import { Search, SearchX } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { SearchResult } from "#contract/routes/search";
import { usePages } from "../data/queries";
import { usePeers, useRooms } from "../data/workspace";
import { messagePath } from "../room/paths";
import { senderName } from "../room/timeline/sender";
import { Page } from "../shell/page";
import { Avatar } from "../ui/avatar";
import { SearchBox } from "../ui/form";
import { sentenceCase } from "../ui/format";
import { Badge, Empty, Loaded } from "../ui/states";
import { Ago } from "../ui/time";
import { useDebounced } from "../ui/use-debounced";
import { Excerpt } from "./excerpt";
import "./search.css";

function ResultRow({ row, query }: { row: SearchResult; query: string }): ReactElement {
  const name = senderName(row);
  const face = usePeers().data?.find(({ id }) => id === row.sender_id) ?? { name, type: row.sender_type };
  return (
    <li>
      <Link className="entry top" href={messagePath(row.chat_room_id, row.id)}>
        <Avatar of={face} />
        <span className="grow">
          <span className="byline">
            <strong className="truncate">{name}</strong>
            <span className="truncate"># {row.chat_room_title}</span>
            <Ago at={row.inserted_at} />
            {row.message_type !== "text" && <Badge>{sentenceCase(row.message_type)}</Badge>}
          </span>
          <Excerpt text={readableText(row)} query={query} />
        </span>
      </Link>
    </li>
  );
}

function Results({ q, roomId }: { q: string; roomId: string }): ReactElement {
  const empty = (
    <Empty icon={SearchX} title="Nothing matches">
      A search finds whole words, and needs all of them. Try fewer.
    </Empty>
  );
  return (
    <Loaded query={usePages("GET /me/search", { query: { q, chat_id: roomId || undefined } })} empty={empty}>
      {(rows) => (
        <ul className="card entries">
          {rows.map((row) => (
            <ResultRow key={row.id} row={row} query={q} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

/** The address holds the search, so that it can be shared and the Back button returns to it. */
export function SearchPage(): ReactElement {
  const [params, setParams] = useSearchParams();
  const q = params.get("q") ?? "";
  const room = params.get("room") ?? "";
  const [typed, setTyped] = useState(q);
  useEffect(() => setTyped(q), [q]);
  const settled = useDebounced(q.trim());

  function change(next: { q: string; room: string }): void {
    setTyped(next.q);
    setParams(
      Object.entries(next).filter(([, value]) => value),
      { replace: true },
    );
  }

  return (
    <Page title="Search">
      <div className="row wrap">
        <SearchBox label="Search messages" autoFocus value={typed} onChange={(q) => change({ q, room })} />
        <select
          className="input room-filter"
          aria-label="Room"
          value={room}
          onChange={({ target }) => change({ q, room: target.value })}
        >
          <option value="">All rooms</option>
          {useRooms().data?.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </div>
      {settled ? (
        <Results q={settled} roomId={room} />
      ) : (
        <Empty icon={Search} title="Search your rooms">
          Messages, thoughts, tool calls and their results are all searched.
        </Empty>
      )}
    </Page>
  );
}
