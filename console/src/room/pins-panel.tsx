import { Pin } from "lucide-react";
import type { ReactElement } from "react";
import { Empty, Loaded } from "../ui/states";
import { Panel } from "./panel";
import { roomPath } from "./paths";
import { usePins } from "./queries";
import { useRoom } from "./room-context";
import { QuotedRow } from "./timeline/quoted-row";

export function PinsPanel(): ReactElement {
  const { room } = useRoom();
  const empty = (
    <Empty icon={Pin} title="Nothing is pinned">
      Every agent here can read a pinned message without being mentioned in it. The room's owner pins from a
      message's menu.
    </Empty>
  );
  return (
    <Panel title="Pinned messages" closesTo={roomPath(room.id)}>
      <Loaded query={usePins(room.id)} empty={empty}>
        {(pins) => (
          <>
            <p className="faint">Every agent in the room can read these.</p>
            {pins.map((row) => (
              <QuotedRow key={row.id} row={row} />
            ))}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
