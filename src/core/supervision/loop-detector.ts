import { MINUTE } from "../clock.js";
import { type Gist, hashText } from "./gist.js";

/** An agent that has said nothing new for a while. */
interface Streak {
  from: string;
  to: string[];
  /** How many of its messages were filler or repeats. */
  count: number;
  /** How many of them it has sent since it last got one. */
  run: number;
  /** Its latest message may not have been empty. */
  inDoubt?: boolean;
  at: number;
}

export interface LoopMemory {
  /** Tokens for the latest messages of substance, and for the words of the latest thin ones. */
  said?: string;
  words?: string;
  streaks?: Streak[];
}

/** A message from one agent to others. */
export interface Hop {
  from: string;
  to: readonly string[];
  gist: Gist;
  at: number;
}

const MESSAGES_KEPT = 16;
const WORDS_KEPT = 32;
const STREAKS_KEPT = 16;
const RECIPIENTS_KEPT = 6;
/** Agents that greet each other once an hour are on a schedule, not in a loop. */
const STREAK_LAPSES_AFTER = 30 * MINUTE;

/** A cycle is a loop once each agent in it has sent this many empty messages, and all of them that many. */
const EMPTY_FROM_EACH = 2;
const EMPTY_IN_ALL = 10;
const MOST_FROM_ONE = 6;
/** Past this many with no answer, an agent is sending a stream, and the odd acknowledgement is no loop. */
const LONGEST_RUN = 4;

const TOKEN_LENGTH = 4;
const TOKENS = 36 ** TOKEN_LENGTH;
const tokenOf = (hash: number): string => ((hash >>> 0) % TOKENS).toString(36).padStart(TOKEN_LENGTH, "0");

/** Tells whether a hash is new, and remembers it. A rare false "no" costs one step of a streak. */
function isNew(memory: LoopMemory, list: "said" | "words", kept: number, hash: number): boolean {
  const token = tokenOf(hash);
  const known = memory[list] ?? "";
  if (known.includes(token)) return false;
  memory[list] = (known + token).slice(-kept * TOKEN_LENGTH);
  return true;
}

/** Forgets what these agents did, because they have something new to work on. */
export function endStreaks(memory: LoopMemory, agents: readonly string[]): void {
  const rest = memory.streaks?.filter(({ from }) => !agents.includes(from));
  memory.streaks = rest?.length ? rest : undefined;
}

/** `empty` lengthens its sender's streak, `unclear` may, `slight` shortens it, and `new` ends it. */
type Verdict = "empty" | "unclear" | "slight" | "new";

/** One unknown word may be a flourish or the next job. Only the small talk around it can tell which. */
function judgeThin(memory: LoopMemory, gist: Gist): Verdict {
  const news = gist.words.filter((word) => isNew(memory, "words", WORDS_KEPT, word)).length;
  if (news === 0) return "empty";
  if (!gist.isWarm) return news > gist.smallTalk + 1 ? "new" : "slight";
  if (gist.smallTalk >= 6 * news + (gist.isPointed ? 20 : 6)) return "empty";
  return gist.isPointed ? "slight" : "unclear";
}

function judge(memory: LoopMemory, { from, to, gist }: Hop): Verdict {
  if (gist.kind === "filler") return "empty";
  // The same order to another agent is new work.
  if (!isNew(memory, "said", MESSAGES_KEPT, hashText(from + to[0], gist.hash))) return "empty";
  return gist.kind === "thin" ? judgeThin(memory, gist) : "new";
}

function extendStreak(streaks: Streak[], { from, to, at }: Hop, inDoubt: boolean): Streak | undefined {
  let streak = streaks.find((each) => each.from === from);
  if (!streak) {
    // Evicting another instead would keep any streak from growing in a room where all take turns.
    if (streaks.length === STREAKS_KEPT) return undefined;
    streak = { from, to: [], count: 0, run: 0, at };
    streaks.push(streak);
  }
  const suspects = streaks.filter((each) => to.includes(each.from));
  for (const suspect of suspects) suspect.run = 0;
  streak.to = [...new Set([...suspects.map((each) => each.from), ...to, ...streak.to])].slice(
    0,
    RECIPIENTS_KEPT,
  );
  streak.count = Math.min(streak.count + 1, MOST_FROM_ONE);
  streak.run = Math.min(streak.run, LONGEST_RUN) + 1;
  streak.at = at;
  streak.inDoubt = inDoubt || undefined;
  return streak;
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

/** The streaks that both lead to this one and follow from it. */
function cycleThrough(start: Streak, streaks: Streak[]): Streak[] {
  const ahead = reachedFrom(start, streaks, (near, far) => near.to.includes(far.from));
  const behind = reachedFrom(start, streaks, (near, far) => far.to.includes(near.from));
  return streaks.filter((streak) => ahead.has(streak) && behind.has(streak));
}

function countEmpty(memory: LoopMemory, hop: Hop, inDoubt: boolean): string[] | undefined {
  memory.streaks = (memory.streaks ?? []).filter(({ at }) => hop.at - at < STREAK_LAPSES_AFTER);
  const streak = extendStreak(memory.streaks, hop, inDoubt);
  if (!streak || streak.count < EMPTY_FROM_EACH) return undefined;
  if (streak.run > LONGEST_RUN) endStreaks(memory, hop.to);
  const cycle = cycleThrough(
    streak,
    memory.streaks.filter(({ count }) => count >= EMPTY_FROM_EACH),
  );
  if (cycle.reduce((sum, { count }) => sum + count, 0) < EMPTY_IN_ALL) return undefined;
  const agents = cycle.map(({ from }) => from);
  endStreaks(memory, agents);
  return agents;
}

/** Remembers a hop. Returns the agents of the loop that it completes, if it does. */
export function detectLoop(memory: LoopMemory, hop: Hop): string[] | undefined {
  const verdict = judge(memory, hop);
  if (verdict === "empty") return countEmpty(memory, hop, false);
  const streak = memory.streaks?.find(({ from }) => from === hop.from);
  // One flourish among filler is filler. Several in a row are a polite conversation.
  if (verdict === "unclear" && streak && !streak.inDoubt) return countEmpty(memory, hop, true);
  if (verdict === "slight") {
    if (streak && --streak.count === 0) endStreaks(memory, [hop.from]);
  } else if (verdict === "new") {
    if (memory.streaks) endStreaks(memory, [hop.from, ...hop.to]);
    if (!memory.streaks) memory.words = undefined;
  }
  return undefined;
}
