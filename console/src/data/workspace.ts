import type { UseQueryResult } from "@tanstack/react-query";
import type { OwnedAgent, Peer, RoomDetails } from "bandstand/client";
import type { ContactRequest } from "#contract/contacts";
import type { InboxItem } from "#contract/inbox";
import type { Unread } from "#contract/unread";
import { SECOND } from "../ui/format";
import { patch, queryClient, refresh, replacing, useAll, useRefreshEvery, useRoute } from "./queries";
import { useMe, useTopic } from "./session";

const WHOLE = { query: { limit: 100 } };
export const LONG_PAGES = { query: { page_size: 100 } };

// Events keep these current, so showing one again needs no request.
for (const key of ["GET /me/chats", "GET /me/unread", "GET /me/agents", "GET /me/inbox"])
  queryClient.setQueryDefaults([key], { staleTime: Number.POSITIVE_INFINITY });

export const useRooms = (): UseQueryResult<RoomDetails[]> => useAll("GET /me/chats", WHOLE);
export const useUnread = (): UseQueryResult<Unread[]> => useRoute("GET /me/unread");
export const useAgents = (): UseQueryResult<OwnedAgent[]> => useAll("GET /me/agents", WHOLE);
export const useInbox = (): UseQueryResult<InboxItem[]> => useAll("GET /me/inbox", WHOLE);
export const usePeers = (): UseQueryResult<Peer[]> => useAll("GET /me/peers", LONG_PAGES);
export const useContactRequests = (): UseQueryResult<ContactRequest[]> =>
  useAll("GET /me/contacts/requests", LONG_PAGES);

export const useIsOwnAgent = (agentId: string): boolean =>
  useAgents().data?.some(({ id }) => id === agentId) ?? false;
/** A room with no person in it reports to its agents' owners, who cannot open it. */
export const useIsSeated = (roomId: string): boolean =>
  useRooms().data?.some(({ id }) => id === roomId) ?? false;

export const refreshContacts = (): Promise<void> =>
  refresh(
    "GET /me/contacts",
    "GET /me/contacts/requests",
    "GET /me/contacts/requests/sent",
    "GET /me/directory",
    "GET /me/peers",
  );
export const refreshAgents = (): Promise<void> => refresh("GET /me/agents", "GET /me/peers");

export function removeFromInbox({ id }: { id: string }): void {
  patch("GET /me/inbox", (items) => items.filter((item) => item.id !== id));
}

export const refreshRooms = (): Promise<void> =>
  refresh("GET /me/chats", "GET /me/chats/{id}", "GET /me/unread");

function putInInbox(item: InboxItem): void {
  patch("GET /me/inbox", (items) =>
    items.some(({ id }) => id === item.id) ? replacing(item)(items) : [item, ...items],
  );
}

/** Keeps the lists above current. */
export function useLiveWorkspace(): void {
  const { id } = useMe();
  useTopic("user_rooms", id, {
    // Anything at all may have changed, or failed to load, while there was no socket.
    onJoin: () => refresh(),
    room_added: refreshRooms,
    room_updated: (changed) => patch("GET /me/chats", replacing(changed)),
    room_removed: refreshRooms,
  });
  useTopic("user_unread", id, {
    onJoin: () => refresh("GET /me/unread"),
    unread_changed: (changed) =>
      patch("GET /me/unread", (all) => [
        ...all.filter((room) => room.chat_room_id !== changed.chat_room_id),
        changed,
      ]),
  });
  useTopic("user_agents", id, {
    onJoin: refreshAgents,
    agent_created: refreshAgents,
    agent_deleted: refreshAgents,
    agent_updated: (changed) => patch("GET /me/agents", replacing(changed)),
  });
  useTopic("user_inbox", id, {
    onJoin: () => refresh("GET /me/inbox"),
    item_added: putInInbox,
    item_updated: putInInbox,
    item_removed: removeFromInbox,
  });
  // A request to one of this person's agents is pushed to the agent alone.
  useRefreshEvery(30 * SECOND, "GET /me/contacts/requests");
  useTopic("user_contacts", id, {
    onJoin: refreshContacts,
    contact_request_received: refreshContacts,
    contact_request_updated: refreshContacts,
    contact_added: refreshContacts,
    contact_removed: refreshContacts,
  });
}
