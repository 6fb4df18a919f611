import { MINUTE } from "../clock.js";
import { type Gist, hashText } from "./gist.js";

/** An agent that has said nothing new for a while. */
interface Streak {
  from: string;
  to: string[];
  /** How many of its messages were filler or repeats. */
  count: number;
  at: number;
}

export interface LoopMemory {
  /** Hashes of the latest messages that were not filler. */
  said?: number[];
  streaks?: Streak[];
}

/** A message from one agent to others. */
export interface Hop {
  from: string;
  to: readonly string[];
  gist: Gist;
  at: number;
}

const HASHES_KEPT = 16;
const STREAKS_KEPT = 16;
const RECIPIENTS_KEPT = 6;
/** Agents that greet each other once an hour are on a schedule, not in a loop. */
const STREAK_LAPSES_AFTER = 30 * MINUTE;

/** A cycle is a loop once each agent in it has sent this many empty messages, and all of them that many. */
const EMPTY_FROM_EACH = 2;
const EMPTY_IN_ALL = 10;
/** Keeps one agent's stream of alerts from making a loop of the odd acknowledgement. */
const MOST_FROM_ONE = 6;

/** Forgets what these agents did, because they have something new to work on. */
export function endStreaks(memory: LoopMemory, agents: readonly string[]): void {
  const rest = memory.streaks?.filter(({ from }) => !agents.includes(from));
  memory.streaks = rest?.length ? rest : undefined;
}

function isRepeat(memory: LoopMemory, { from, to, gist }: Hop): boolean {
  // The same order to another agent is new work.
  const hash = hashText(from + to[0], gist.hash) >>> 8;
  memory.said ??= [];
  if (memory.said.includes(hash)) return true;
  if (memory.said.push(hash) > HASHES_KEPT) memory.said.shift();
  return false;
}

function extendStreak(streaks: Streak[], { from, to, at }: Hop): void {
  let streak = streaks.find((each) => each.from === from);
  if (!streak) {
    // Evicting another instead would keep any streak from growing in a room where all take turns.
    if (streaks.length === STREAKS_KEPT) return;
    streak = { from, to: [], count: 0, at };
    streaks.push(streak);
  }
  const suspects = to.filter((agent) => streaks.some((each) => each.from === agent));
  streak.to = [...new Set([...suspects, ...to, ...streak.to])].slice(0, RECIPIENTS_KEPT);
  streak.count = Math.min(streak.count + 1, MOST_FROM_ONE);
  streak.at = at;
}

function reachedFrom(
  start: Streak,
  streaks: Streak[],
  leads: (a: Streak, b: Streak) => boolean,
): Set<Streak> {
  const reached = new Set([start]);
  for (const near of reached) for (const far of streaks) if (leads(near, far)) reached.add(far);
  return reached;
}

/** The streaks that both lead to this agent and follow from it. */
function cycleThrough(agent: string, streaks: Streak[]): Streak[] {
  const start = streaks.find(({ from }) => from === agent);
  if (!start) return [];
  const ahead = reachedFrom(start, streaks, (near, far) => near.to.includes(far.from));
  const behind = reachedFrom(start, streaks, (near, far) => far.to.includes(near.from));
  return streaks.filter((streak) => ahead.has(streak) && behind.has(streak));
}

/** Remembers a hop. Returns the agents of the loop that it completes, if it does. */
export function detectLoop(memory: LoopMemory, hop: Hop): string[] | undefined {
  if (hop.gist.kind !== "filler" && !isRepeat(memory, hop)) {
    if (memory.streaks && hop.gist.kind === "substance") endStreaks(memory, [hop.from, ...hop.to]);
    return undefined;
  }
  memory.streaks = (memory.streaks ?? []).filter(({ at }) => hop.at - at < STREAK_LAPSES_AFTER);
  extendStreak(memory.streaks, hop);
  const cycle = cycleThrough(
    hop.from,
    memory.streaks.filter(({ count }) => count >= EMPTY_FROM_EACH),
  );
  if (cycle.reduce((sum, { count }) => sum + count, 0) < EMPTY_IN_ALL) return undefined;
  const agents = cycle.map(({ from }) => from);
  endStreaks(memory, agents);
  return agents;
}
