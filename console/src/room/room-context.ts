import type { RoomDetails } from "bandstand/client";
import { createContext, use } from "react";
import type { Activity } from "#contract/executions";
import type { ParticipantDetails, Role } from "#contract/rooms";
import type { AgentStatus, RoomSupervision } from "#contract/status";

export interface OpenRoom {
  room: RoomDetails;
  participants: ParticipantDetails[];
  /** The reader's own. */
  role: Role;
  /** The agents that say they are working right now. */
  activities: Activity[];
  /** It loads beside the room, which does not wait for it. */
  supervision: RoomSupervision | undefined;
}

export const RoomContext = createContext<OpenRoom | undefined>(undefined);

export const useRoom = (): OpenRoom => use(RoomContext) as OpenRoom;

export function useAgentStatus(agentId: string): AgentStatus | undefined {
  return useRoom().supervision?.agents.find(({ agent }) => agent.id === agentId);
}

export const isPresent = ({ status }: ParticipantDetails): boolean => status !== "blocked";
export const isAgent = ({ type }: ParticipantDetails): boolean => type === "Agent";

export function presentAgents(supervision: RoomSupervision | undefined): AgentStatus[] {
  return supervision?.agents.filter(({ state }) => state !== "blocked") ?? [];
}
