import type { Message } from "bandstand/client";
import { ChartGantt, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { useStore } from "zustand";
import type { RoomSettings } from "#contract/room-settings";
import { Button, IconButton } from "../../ui/button";
import { formatCount, formatDuration, formatMoment, plural } from "../../ui/format";
import { Empty, Failure, Skeleton } from "../../ui/states";
import { messagePath } from "../paths";
import { ActorAvatar } from "../people/actor-avatar";
import { useSettings } from "../queries";
import { useAgentStatus, useRoom } from "../room-context";
import { useFeed } from "../timeline/use-feed";
import { describeSpan, excerptOf } from "./describe";
import type { Lane } from "./lanes";
import { Picture } from "./picture";
import { merged, totalOf } from "./stretches";
import { useRun } from "./use-run";
import "./run.css";

const LEGEND = { turn: "Turn", failure: "Failed", wait: "Waiting", stall: "Stall" };
const MOST_ZOOM = 32;
const MOST_STALLS = 20;
/** Pages load unasked until there are this many messages. */
const FIRST_MESSAGES = 200;

function Totals({ lane: { actor, turns, waits, silences } }: { lane: Lane }): ReactElement {
  const usage = useAgentStatus(actor.id)?.usage;
  return (
    <tr>
      <th scope="row">
        <span className="row">
          <ActorAvatar of={actor} size={20} />
          <span className="truncate">{actor.name}</span>
        </span>
      </th>
      <td>{turns.length}</td>
      <td>{turns.filter(({ kind }) => kind === "failure").length}</td>
      <td>{formatDuration(totalOf(merged(turns)) - totalOf(silences))}</td>
      <td>{formatDuration(totalOf([...waits, ...silences]))}</td>
      <td className="wide-only">
        {usage ? formatCount(usage.total_tokens) : <span className="faint">Not reported</span>}
      </td>
    </tr>
  );
}

function Stalls({ lanes }: { lanes: Lane[] }): ReactNode {
  const stalls = lanes.flatMap((lane) =>
    [...lane.waits.filter(({ kind }) => kind === "stall"), ...lane.silences].map((span) => ({ lane, span })),
  );
  if (stalls.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Stalls">
      <h2 className="eyebrow">
        {stalls.length > MOST_STALLS ? `The latest ${MOST_STALLS} of ${stalls.length} stalls` : "Stalls"}
      </h2>
      <ul className="card entries">
        {stalls
          .sort((a, b) => b.span.from - a.span.from)
          .slice(0, MOST_STALLS)
          .map(({ lane, span }) => (
            <li key={`${lane.actor.id} ${span.from}`}>
              <Link className="entry" href={messagePath(span.message.chat_room_id, span.message.id)}>
                <ActorAvatar of={lane.actor} size={28} />
                <div className="grow">
                  <p>{describeSpan(lane, span)}</p>
                  <p className="faint truncate">{excerptOf(span.message)}</p>
                </div>
                <span className="faint wide-only">{formatMoment(span.from)}</span>
              </Link>
            </li>
          ))}
      </ul>
    </section>
  );
}

function Drawn({
  messages,
  settings,
  extent,
}: {
  messages: Message[];
  settings: RoomSettings;
  extent: ReactNode;
}): ReactElement {
  const run = useRun(useRoom().room.id, messages, settings);
  const [zoom, setZoom] = useState(1);
  const agents = run.lanes.filter(({ actor }) => actor.type === "Agent");
  return (
    <>
      <div className="row wrap">
        <div className="row grow extent">{extent}</div>
        <ul className="legend row faint">
          {Object.entries(LEGEND).map(([kind, label]) => (
            <li key={kind} className="row" data-kind={kind}>
              {label}
            </li>
          ))}
        </ul>
        <div className="row">
          <IconButton small icon={ZoomOut} label="Zoom out" onClick={() => setZoom(Math.max(1, zoom / 2))} />
          <IconButton
            small
            icon={ZoomIn}
            label="Zoom in"
            onClick={() => setZoom(Math.min(MOST_ZOOM, zoom * 2))}
          />
        </div>
      </div>
      <Picture run={run} zoom={zoom} />
      {agents.length > 0 && (
        <div className="card">
          <table className="totals">
            <thead>
              <tr>
                <th scope="col">Agent</th>
                <th scope="col">Turns</th>
                <th scope="col">Failed</th>
                <th scope="col">Worked</th>
                <th scope="col">Held up</th>
                <th scope="col" className="wide-only">
                  Tokens in all
                </th>
              </tr>
            </thead>
            <tbody>
              {agents.map((lane) => (
                <Totals key={lane.actor.id} lane={lane} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <Stalls lanes={run.lanes} />
    </>
  );
}

export function RunView(): ReactElement {
  const { room } = useRoom();
  const feed = useFeed(room.id, "text");
  const settings = useSettings(room.id);
  const { rows, epoch, hasOlder, isLoading, error } = useStore(feed.store);
  const wantsMore = hasOlder && !isLoading && !error && rows.length < FIRST_MESSAGES;
  useEffect(() => void (wantsMore && feed.loadOlder()), [wantsMore, feed]);

  if (epoch === 0 || !settings.data) {
    const failure = error ?? settings.error;
    return failure ? (
      <Failure error={failure} retry={() => [feed.open(), settings.refetch()]} />
    ) : (
      <Skeleton />
    );
  }
  if (rows.length === 0) {
    return (
      <Empty icon={ChartGantt} title="Nothing has run yet">
        Once you mention an agent, its turns, handoffs and stalls are drawn here over time.
      </Empty>
    );
  }
  const extent = (
    <>
      <span className="soft">
        {hasOlder ? "The latest" : "The whole run:"} {plural(rows.length, "message")}
      </span>
      {hasOlder && (
        <Button small busy={isLoading} onClick={() => feed.loadOlder()}>
          Load earlier
        </Button>
      )}
    </>
  );
  return (
    <div className="room-page stack">
      <Drawn messages={rows as Message[]} settings={settings.data} extent={extent} />
    </div>
  );
}
