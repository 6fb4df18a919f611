import type { RoomDetails } from "bandstand/client";
import { Archive, ChevronRight, CircleAlert, FileUp, Hash, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useInbox, useRooms, useUnread } from "../data/workspace";
import { roomPath } from "../room/paths";
import { Count, NavLink } from "../shell/nav-link";
import { IconButton } from "../ui/button";
import { Capped } from "../ui/capped";
import { Loaded } from "../ui/states";
import { openImport } from "./import-room";
import { openNewRoom } from "./new-room";

function useLatestFirst(rooms: RoomDetails[], isHeldStill: boolean): RoomDetails[] {
  const live = useUnread().data;
  const [ordering, setOrdering] = useState(live);
  if (!isHeldStill && ordering !== live) setOrdering(live);
  const activity = new Map(ordering?.map((room) => [room.chat_room_id, room.last_message_at]));
  const timeOf = (room: RoomDetails): number =>
    Math.max(Date.parse(activity.get(room.id) ?? room.inserted_at), Date.parse(room.inserted_at));
  return rooms.toSorted((one, other) => timeOf(other) - timeOf(one));
}

function RoomLinks({ rooms }: { rooms: RoomDetails[] }): ReactElement {
  const unread = new Map(useUnread().data?.map((room) => [room.chat_room_id, room]));
  const needy = new Set(useInbox().data?.map((item) => item.chat_room_id));
  function linkTo({ id, title, status }: RoomDetails): ReactElement {
    const { unread_count = 0, mention_count = 0 } = unread.get(id) ?? {};
    return (
      <NavLink
        key={id}
        path={roomPath(id)}
        name={title}
        icon={status === "archived" ? Archive : Hash}
        unread={unread_count > 0}
      >
        {needy.has(id) && <CircleAlert className="needs-you" role="img" aria-label="Needs you" />}
        <Count
          of={unread_count}
          urgent={mention_count > 0}
          meaning={mention_count > 0 ? "unread, mentioning you" : "unread"}
        />
      </NavLink>
    );
  }
  return <Capped items={rooms}>{(shown) => shown.map(linkTo)}</Capped>;
}

export function RoomList(): ReactElement {
  const query = useRooms();
  // A busy room must not jump under the pointer just before a click.
  const [isPointedAt, setPointedAt] = useState(false);
  const [showsArchived, setShowsArchived] = useState(false);
  const rooms = useLatestFirst(query.data ?? [], isPointedAt);
  const archived = rooms.filter(({ status }) => status === "archived");
  const firstRoom = (
    <button type="button" className="nav-item" onClick={() => openNewRoom()}>
      <Plus />
      Start your first room
    </button>
  );
  return (
    <section
      className="room-list"
      aria-label="Rooms"
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      <header className="row">
        <h2 className="eyebrow grow">Rooms</h2>
        <IconButton small icon={FileUp} label="Import a room" onClick={openImport} />
        <IconButton small icon={Plus} label="New room" onClick={() => openNewRoom()} />
      </header>
      <Loaded query={query} empty={firstRoom}>
        {() => <RoomLinks rooms={rooms.filter(({ status }) => status === "active")} />}
      </Loaded>
      {archived.length > 0 && (
        <button
          type="button"
          className="nav-item fold"
          aria-expanded={showsArchived}
          onClick={() => setShowsArchived(!showsArchived)}
        >
          <ChevronRight />
          Archived ({archived.length})
        </button>
      )}
      {showsArchived && <RoomLinks rooms={archived} />}
    </section>
  );
}
