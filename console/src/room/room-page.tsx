import type { ReactElement } from "react";
import { useRoute } from "../data/queries";
import { PageHeader } from "../shell/page";

export function RoomPage({ roomId }: { roomId: string }): ReactElement {
  const room = useRoute("GET /me/chats/{id}", { params: { id: roomId } });
  return <PageHeader title={room.data?.title ?? "Room"} />;
}
