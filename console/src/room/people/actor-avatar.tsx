import type { ReactElement } from "react";
import { Avatar, type Face } from "../../ui/avatar";
import { useRoom } from "../room-context";

/** Only the roster has pictures. Someone who has left gets an initial. */
export function ActorAvatar({ of, size }: { of: Face & { id: string }; size: number }): ReactElement {
  return <Avatar of={useRoom().participants.find(({ id }) => id === of.id) ?? of} size={size} />;
}
