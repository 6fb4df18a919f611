export type { ChannelName } from "../contract/channels/index.js";
export type { AgentIdentity, OwnedAgent, Peer, Profile } from "../contract/identity.js";
export type { Attachment, HistoryRow, Mention, Message, RoomEvent } from "../contract/messages.js";
export type { Participant, Room, RoomDetails } from "../contract/rooms.js";
export type { RouteKey } from "../contract/routes/index.js";
export { type Agent, type AgentOptions, startAgent } from "./agent/agent.js";
export type * from "./agent/types.js";
export type { Audience, JoinResponse, Listeners, Subscription } from "./channel-types.js";
export { Client, type ClientOptions } from "./client.js";
export {
  type AbortKind,
  ApiError,
  BandstandError,
  ConflictError,
  ConnectionError,
  ForbiddenError,
  JoinError,
  NotFoundError,
  RateLimitError,
  ServerError,
  SupersededError,
  TurnAbortedError,
  UnauthorizedError,
  ValidationError,
} from "./errors.js";
export { readableText } from "./readable-text.js";
export type {
  Input,
  InputArguments,
  Item,
  JsonKey,
  ListKey,
  Output,
  RawBody,
  RequestOptions,
} from "./route-types.js";
export type { Socket, SocketState } from "./socket.js";
