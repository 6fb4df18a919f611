import { ChartGantt, MessagesSquare, Pin, SquareKanban, Users } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import { PageHeader } from "../../shell/page";
import { peoplePath, pinsPath, roomPath, runPath, tasksPath } from "../paths";
import { usePins } from "../queries";
import { isPresent, useRoom } from "../room-context";
import { Controls, Spending } from "./controls";
import { RoomMenu } from "./room-menu";
import "./header.css";

const TABS = [
  { name: "chat", label: "Chat", icon: MessagesSquare, path: roomPath },
  { name: "tasks", label: "Tasks", icon: SquareKanban, path: tasksPath },
  { name: "run", label: "Run", icon: ChartGantt, path: runPath },
];

export function RoomHeader({ view, filter }: { view: string | undefined; filter: ReactNode }): ReactElement {
  const { room, participants } = useRoom();
  const pins = usePins(room.id).data;
  const tab = TABS.find(({ name }) => name === view)?.name ?? "chat";
  const panelLink = (
    name: string,
    path: string,
    label: string,
    Icon: typeof Pin,
    count = 0,
  ): ReactElement => (
    <Link
      className="button ghost small"
      href={view === name ? roomPath(room.id) : path}
      aria-current={view === name}
      aria-label={`${label}, ${count}`}
      title={label}
    >
      <Icon />
      {count > 0 && count}
    </Link>
  );
  return (
    <>
      <PageHeader title={room.title}>
        {panelLink("pins", pinsPath(room.id), "Pinned messages", Pin, pins?.length)}
        {panelLink(
          "people",
          peoplePath(room.id),
          "Participants",
          Users,
          participants.filter(isPresent).length,
        )}
        <RoomMenu />
      </PageHeader>
      <div className="room-tabs row">
        <nav className="row grow" aria-label="Views of the room">
          {TABS.map(({ name, label, icon: Icon, path }) => (
            <Link key={name} className="row" href={path(room.id)} aria-current={name === tab && "page"}>
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        <div className="wide-only">
          <Spending />
        </div>
        <Controls />
        {filter}
      </div>
    </>
  );
}
