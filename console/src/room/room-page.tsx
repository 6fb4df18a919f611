import { NotFoundError } from "bandstand/client";
import { DoorClosed } from "lucide-react";
import { lazy, type ReactElement, Suspense, useEffect, useMemo, useState } from "react";
import { Link, useLocation } from "wouter";
import { refresh, useAll, useRoute } from "../data/queries";
import { useMe } from "../data/session";
import { PageHeader } from "../shell/page";
import { Empty, Failure, Skeleton } from "../ui/states";
import { RoomHeader } from "./header/room-header";
import { WaitingStrip } from "./header/waiting-strip";
import { PinsPanel } from "./pins-panel";
import { useSupervision } from "./queries";
import { type OpenRoom, RoomContext } from "./room-context";
import { FilterMenu, NO_FILTER } from "./timeline/filter";
import { Timeline } from "./timeline/timeline";
import { useLiveRoom } from "./use-live-room";
import "./room.css";

const AgentPanel = lazy(async () => ({ default: (await import("./people/agent-panel")).AgentPanel }));
const AgentView = lazy(async () => ({ default: (await import("./people/agent-view")).AgentView }));
const PeoplePanel = lazy(async () => ({ default: (await import("./people/people-panel")).PeoplePanel }));
const TaskBoard = lazy(async () => ({ default: (await import("./tasks/task-board")).TaskBoard }));
const RunView = lazy(async () => ({ default: (await import("./run/run-view")).RunView }));

function Views(): ReactElement {
  const [view, subject] = useLocation()[0].split("/").slice(3);
  const [filter, setFilter] = useState(NO_FILTER);
  const target = view === "messages" ? subject : undefined;
  // A link to a message must show it, whatever the filter was.
  useEffect(() => void (target && setFilter(NO_FILTER)), [target]);
  const otherView =
    (view === "tasks" && <TaskBoard openTask={subject} />) ||
    (view === "run" && <RunView />) ||
    (view === "as" && subject && <AgentView key={subject} agentId={subject} />);
  return (
    <div className="room">
      <RoomHeader view={view} filter={!otherView && <FilterMenu filter={filter} onChange={setFilter} />} />
      <WaitingStrip />
      <div className="room-body">
        <Timeline filter={filter} target={target} isConcealed={Boolean(otherView)} />
        <Suspense fallback={<Skeleton />}>{otherView}</Suspense>
        <Suspense>
          {view === "people" && (subject ? <AgentPanel key={subject} agentId={subject} /> : <PeoplePanel />)}
        </Suspense>
        {view === "pins" && <PinsPanel />}
      </div>
    </div>
  );
}

function Gone(): ReactElement {
  const home = (
    <Link className="button" href="/">
      Back to the start
    </Link>
  );
  return (
    <Empty icon={DoorClosed} title="This room is not open to you" actions={home}>
      It has been deleted, or you are not one of its participants.
    </Empty>
  );
}

function LiveRoom({
  open,
  children,
}: {
  open: Omit<OpenRoom, "activities">;
  children: ReactElement;
}): ReactElement {
  const activities = useLiveRoom(open.room.id);
  const value = useMemo(() => ({ ...open, activities }), [open, activities]);
  return <RoomContext value={value}>{children}</RoomContext>;
}

export function RoomPage({ roomId }: { roomId: string }): ReactElement {
  const me = useMe();
  const details = useRoute("GET /me/chats/{id}", { params: { id: roomId } });
  const roster = useAll("GET /me/chats/{chat_id}/participants", {
    params: { chat_id: roomId },
    query: { limit: 100 },
  });
  const [room, participants, supervision] = [details.data, roster.data, useSupervision(roomId).data];
  const open = useMemo(() => {
    const role = participants?.find(({ id }) => id === me.id)?.role ?? "member";
    return room && participants && { room, participants, role, supervision };
  }, [room, participants, supervision, me.id]);

  const isGone = details.error instanceof NotFoundError;
  if (open && !isGone) {
    return (
      <LiveRoom open={open}>
        <Views />
      </LiveRoom>
    );
  }
  const error = details.error ?? roster.error;
  return (
    <>
      <PageHeader title={(!isGone && room?.title) || "Room"} />
      {isGone ? <Gone /> : error ? <Failure error={error} retry={refresh} /> : <Skeleton rows={6} />}
    </>
  );
}
