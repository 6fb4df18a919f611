import type { Message } from "bandstand/client";
import { useState } from "react";
import type { Activity } from "#contract/executions";
import { patch, refresh, useRefreshEvery } from "../data/queries";
import { useConnection, useTopic } from "../data/session";
import { refreshRooms } from "../data/workspace";

/** An agent's state also changes by time alone, of which no event tells. */
const POLL_MS = 5000;
/** A busy room sends many events a second, and each may change a state. */
const PACE_MS = 500;
const NOBODY: Activity[] = [];

const refreshRows = (): Promise<void> =>
  refresh("GET /me/chats/{chat_id}/pins", "GET /me/chats/{chat_id}/messages/{id}");

function paced(read: () => unknown): () => void {
  let isDue = false;
  let lastAt = 0;
  function run(): void {
    isDue = false;
    lastAt = performance.now();
    read();
  }
  return () => {
    if (!isDue) setTimeout(run, lastAt + PACE_MS - performance.now());
    isDue = true;
  };
}

const onTraffic = paced(() =>
  refresh("GET /me/chats/{id}/status", "GET /me/chats/{chat_id}/participants/{id}/context"),
);
const onRosterChange = paced(() =>
  refresh("GET /me/chats/{chat_id}/participants", "GET /me/chats/{id}/status", "GET /me/peers"),
);

function onMessageUpdate(message: Message): void {
  patch("GET /me/chats/{chat_id}/messages/{id}", (row) => (row.id === message.id ? message : row));
  patch("GET /me/chats/{chat_id}/pins", (pins) =>
    pins.filter(({ id }) => message.metadata.pinned || id !== message.id),
  );
  if (message.metadata.pinned) void refresh("GET /me/chats/{chat_id}/pins");
  onTraffic();
}

/** Keeps everything about an open room current, but for its timeline. Returns who says that they are working. */
export function useLiveRoom(roomId: string): Activity[] {
  const [activities, setActivities] = useState<Activity[]>([]);
  const isConnected = useConnection() === "open";
  const onActivity = (report: Activity): void =>
    setActivities((all) => [
      ...all.filter(({ agent_id }) => agent_id !== report.agent_id),
      ...(report.working ? [report] : []),
    ]);
  useTopic("room_activity", roomId, {
    onJoin: ({ working_agents }) => setActivities(working_agents),
    agent_activity_started: onActivity,
    agent_activity_changed: onActivity,
    agent_activity_stopped: onActivity,
  });
  useTopic("room_participants", roomId, {
    onJoin: () => [refresh("GET /me/chats/{id}"), onRosterChange()],
    participant_added: onRosterChange,
    participant_removed: onRosterChange,
    participant_updated: onRosterChange,
    agent_connected: onRosterChange,
    agent_disconnected: onRosterChange,
    room_title_changed: refreshRooms,
    room_status_changed: refreshRooms,
  });
  useTopic("chat_room", roomId, {
    onJoin: () => [refreshRows(), onTraffic()],
    message_created: onTraffic,
    message_updated: onMessageUpdate,
    message_deleted: () => [refreshRows(), onTraffic()],
    event_created: onTraffic,
  });
  const refreshSettings = (): unknown => [refresh("GET /me/chats/{id}/settings"), onTraffic()];
  useTopic("room_settings", roomId, { onJoin: refreshSettings, settings_changed: refreshSettings });
  useRefreshEvery(POLL_MS, "GET /me/chats/{id}/status");
  return isConnected ? activities : NOBODY;
}
