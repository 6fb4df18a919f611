import { Hash } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import { useRooms } from "../data/workspace";
import { Loaded } from "../ui/states";

export function RoomList(): ReactElement {
  return (
    <Loaded query={useRooms()}>
      {(rooms) =>
        rooms.map(({ id, title }) => (
          <Link key={id} className="nav-item" href={`/rooms/${id}`}>
            <Hash />
            <span className="grow truncate">{title}</span>
          </Link>
        ))
      }
    </Loaded>
  );
}
