import type { Protocol } from "../load/subscription.js";
import type { Member, Room } from "../peers/roster.js";
import type { Site } from "../system/server-process.js";

export interface StartOptions extends Site {
  roomCount: number;
  profileFolder: string | undefined;
}

/** A running target with its rooms made. All serve the same three message routes; their sockets differ. */
export interface Deployment {
  httpPort: number;
  rooms: Room[];
  /** Counted for CPU and memory. */
  serverPids: number[];
  /** Counted for CPU only: a separate database holds no sockets. */
  databasePids: number[];
  protocol(member: Member, room: Room): Protocol;
}

export interface Target {
  name: string;
  /** What a reader must know to compare its figures. */
  description: string;
  start(options: StartOptions): Promise<Deployment>;
}
