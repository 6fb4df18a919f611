import type { RoomRow } from "../../store/tables/rooms.js";
import type { Ledger, OpenRoom } from "../rooms/ledger.js";
import { activeMembers, type Member, type Roster } from "../rooms/roster.js";
import type { Gist } from "./gist.js";
import { editGuard, type Guard, guardOf, type HeldLoop, shortId } from "./guard-state.js";
import { detectLoop, endStreaks } from "./loop-detector.js";

export function loopOf(guard: Guard, agentId: string): HeldLoop | undefined {
  return guard.loops?.find(({ agents }) => agents.includes(shortId(agentId)));
}

/** The agents of a loop that are still in the room. */
export function membersOf(loop: HeldLoop, roster: Roster): Member[] {
  return activeMembers(roster).filter(({ id }) => loop.agents.includes(shortId(id)));
}

/** Loops that too few of their agents are left in. */
export function desertedLoops({ row, roster }: OpenRoom): HeldLoop[] {
  return (guardOf(row).loops ?? []).filter((loop) => membersOf(loop, roster).length < 2);
}

/** Shows the detector a message between agents. Returns the loop that it gives away, which is then held. */
export function watchForLoop(
  ledger: Ledger,
  room: RoomRow,
  senderId: string,
  recipients: readonly Member[],
  gist: Gist,
): HeldLoop | undefined {
  const guard = guardOf(room);
  const to = recipients.map(({ id }) => shortId(id));
  const agents = detectLoop(guard, { from: shortId(senderId), to, gist, at: ledger.now });
  if (!agents) return undefined;
  const joined = (guard.loops ?? []).filter((loop) => loop.agents.some((agent) => agents.includes(agent)));
  const loop = { agents: [...new Set([...agents, ...joined.flatMap((each) => each.agents)])], seq: room.seq };
  guard.loops = [...(guard.loops ?? []).filter((each) => !joined.includes(each)), loop];
  return loop;
}

/** Says that an agent did something, so what it has been repeating is not a loop. A hold stays. */
export function noteWork(ledger: Ledger, room: OpenRoom, actorId: string): void {
  if (guardOf(room.row).streaks) endStreaks(editGuard(ledger, room.row), [shortId(actorId)]);
}

const SPEAKING_TOOL = /(?:^|(?:band|bandstand|thenvoi)[\W_]+)send_(?:message|event|note)$/i;

/** Adapters report the tool that sends a message like any other, but talking is not work. */
export function isSpeakingTool(eventContent: string): boolean {
  try {
    return SPEAKING_TOOL.test(String(JSON.parse(eventContent).name).slice(-100));
  } catch {
    return false;
  }
}
