import type { UseInfiniteQueryResult, UseQueryResult } from "@tanstack/react-query";
import type { HistoryRow, Peer } from "bandstand/client";
import type { RoomSettings } from "#contract/room-settings";
import type { RoomSupervision } from "#contract/status";
import { useAll, usePages, useRoute } from "../data/queries";
import { LONG_PAGES } from "../data/workspace";

export const useSupervision = (id: string): UseQueryResult<RoomSupervision> =>
  useRoute("GET /me/chats/{id}/status", { params: { id } });

export const useSettings = (id: string): UseQueryResult<RoomSettings> =>
  useRoute("GET /me/chats/{id}/settings", { params: { id } });

export const usePins = (chat_id: string): UseQueryResult<HistoryRow[]> =>
  useRoute("GET /me/chats/{chat_id}/pins", { params: { chat_id } });

export const useRow = (chat_id: string, id: string): UseQueryResult<HistoryRow> =>
  useRoute("GET /me/chats/{chat_id}/messages/{id}", { params: { chat_id, id } });

export const useAddablePeers = (not_in_chat: string): UseQueryResult<Peer[]> =>
  useAll("GET /me/peers", { query: { ...LONG_PAGES.query, not_in_chat } });

export function useAgentContext(chat_id: string, id: string): UseInfiniteQueryResult<HistoryRow[]> {
  return usePages("GET /me/chats/{chat_id}/participants/{id}/context", {
    params: { chat_id, id },
    query: { sort_order: "desc", limit: 50 },
  });
}
