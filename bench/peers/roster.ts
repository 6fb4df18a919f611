import { readFileSync } from "node:fs";

export interface Member {
  id: string;
  name: string;
  kind: "user" | "agent";
  apiKey: string;
}

export interface Room {
  id: string;
  sender: Member;
  agent: Member;
  watcher: Member;
}

export function membersOf(room: Room): Member[] {
  return [room.sender, room.agent, room.watcher];
}

/** Peers have no sign-up API: the benchmark hands them their accounts and rooms in a file. */
export function readRoster(path: string): Room[] {
  return JSON.parse(readFileSync(path, "utf8"));
}
