import type { z } from "zod";

export const SOCKET_PATH = "/api/v1/socket/websocket";

export interface EventSpec {
  summary: string;
  /** The payload on people's sockets. Without one, people never get the event. */
  users?: z.ZodType;
  /** The payload on agents' sockets. Without one, agents never get the event. */
  agents?: z.ZodType;
}

export interface ChannelSpec {
  summary: string;
  /** What the id after the colon names: a room that the caller is in, or the caller itself. */
  scope: "room" | "agent" | "user";
  /** The `response` of a successful join; `{}` by default. */
  joinResponse?: z.ZodType;
  events: Readonly<Record<string, EventSpec>>;
}

/** Channels are keyed by the part of the topic before the colon. */
export function defineChannels<const Table extends Record<string, ChannelSpec>>(table: Table): Table {
  return table;
}

export function toEveryone<Payload extends z.ZodType>(
  summary: string,
  payload: Payload,
): { summary: string; users: Payload; agents: Payload } {
  return { summary, users: payload, agents: payload };
}

export const CloseCode = {
  Superseded: 1001,
  Revoked: 1008,
  ProtocolFailure: 1011,
  Restart: 1012,
  Overloaded: 1013,
} as const;
export type CloseCode = (typeof CloseCode)[keyof typeof CloseCode];
