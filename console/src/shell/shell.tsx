import { lazy, type ReactElement, Suspense } from "react";
import { Route, Switch } from "wouter";
import { useLiveWorkspace } from "../data/workspace";
import { RoomList } from "../rooms/room-list";
import { DialogHost } from "../ui/dialog";
import { Skeleton } from "../ui/states";
import "./shell.css";

const RoomPage = lazy(async () => ({ default: (await import("../room/room-page")).RoomPage }));

export function Shell(): ReactElement {
  useLiveWorkspace();
  return (
    <div className="shell">
      <nav className="sidebar wide-only">
        <RoomList />
      </nav>
      <main>
        <Suspense fallback={<Skeleton />}>
          <Switch>
            <Route path="/rooms/:roomId/*?">
              {({ roomId }) => <RoomPage key={roomId} roomId={roomId} />}
            </Route>
          </Switch>
        </Suspense>
      </main>
      <DialogHost />
    </div>
  );
}
