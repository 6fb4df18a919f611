import type { ChannelName, Listeners, Profile, Socket, SocketState } from "bandstand/client";
import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { setServerTime } from "../ui/time";
import { client } from "./client";
import { queryClient } from "./queries";

type Session =
  | { phase: "starting" }
  | { phase: "unreachable"; error: unknown }
  | { phase: "signed-out"; problem?: unknown }
  | { phase: "signed-in"; me: Profile; socket: Socket; connection: SocketState; serial: number };

type SignedIn = Extract<Session, { phase: "signed-in" }>;

export const useSession = create<Session>(() => ({ phase: "starting" }));

let sessionCount = 0;

export function moveTo(session: Session): void {
  const before = useSession.getState();
  useSession.setState(session, true);
  if (before.phase === "signed-in") void before.socket.close();
  queryClient.clear();
}

async function catchUp({ id }: Profile): Promise<void> {
  setServerTime((await client.request("GET /health")).timestamp);
  const { data: me } = await client.request("GET /me/profile");
  // Another tab may have signed in as someone else, and all tabs share the cookie.
  if (me.id === id) setMe(me);
  else beginSession(me);
}

export function beginSession(me: Profile): void {
  const socket = client.connect();
  moveTo({ phase: "signed-in", me, socket, connection: socket.state, serial: ++sessionCount });
  socket.onState((connection) => {
    // If the server is gone again, the next connection tries again.
    if (connection === "open") catchUp(me).catch(() => {});
    if (connection !== "closed") useSession.setState({ connection });
  });
  void socket.closed.then((reason) => {
    if (reason) moveTo({ phase: "signed-out", problem: new Error("Your session has ended. Sign in again.") });
  });
}

export async function signOut(): Promise<void> {
  await client.request("POST /auth/sign-out");
  moveTo({ phase: "signed-out" });
}

export function setMe(me: Profile): void {
  useSession.setState({ me });
}

export const useMe = (): Profile => useSession((session) => (session as SignedIn).me);
export const useConnection = (): SocketState => useSession((session) => (session as SignedIn).connection);

/** Listens to a topic while the component is mounted. The listeners may change with each render. */
export function useTopic<Name extends ChannelName>(
  channel: Name,
  id: string,
  listeners: Listeners<Name>,
): void {
  const socket = useSession((session) => (session as SignedIn).socket);
  const current = useEffectEvent(() => listeners);
  useEffect(() => {
    const latest = new Proxy({} as Listeners<Name>, { get: (_, event) => Reflect.get(current(), event) });
    return socket.subscribe(channel, id, latest).unsubscribe;
  }, [socket, channel, id]);
}
