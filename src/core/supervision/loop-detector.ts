import { MINUTE } from "../clock.js";
import type { Gist } from "./gist.js";
import { hashText } from "./lexicon.js";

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
  /** Its latest message was a question that it had not asked before. */
  asks?: boolean;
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
/** Five bits as a character from `0` to `O`, none of which JSON escapes. */
const digitOf = (bits: number): number => 0x30 + (bits & 31);
const tokenOf = (hash: number): string =>
  String.fromCharCode(digitOf(hash >> 27), digitOf(hash >> 22), digitOf(hash >> 17), digitOf(hash >> 12));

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

/** `empty` and `asking` lengthen the sender's streak, `unclear` may, `slight` shortens it, and `new` ends it. */
type Verdict = "empty" | "asking" | "unclear" | "slight" | "new";

/** Known words in a new combination count as one, since "twenty-two" is a move. */
function countNews(memory: LoopMemory, { words }: Gist): number {
  const isNewWord = (word: number): boolean => isNew(memory, "words", WORDS_KEPT, word);
  return words.filter(isNewWord).length || Number(words.length > 1 && isNewWord(hashText(words.join())));
}

/** One unknown word may be a flourish or the next job. Only the small talk around it can tell which. */
function judgeThin(memory: LoopMemory, gist: Gist): Verdict {
  const news = countNews(memory, gist);
  if (news === 0) return "empty";
  if (!gist.isWarm) return news > gist.smallTalk + 1 ? "new" : "slight";
  if (gist.smallTalk >= 6 * news + (gist.isPointed ? 20 : 6)) return "empty";
  return gist.isPointed ? "slight" : "unclear";
}

/** The same order to another agent is new work. */
function isFirstSaid(memory: LoopMemory, { from, to, gist }: Hop): boolean {
  return isNew(memory, "said", MESSAGES_KEPT, hashText(to[0] ?? "", hashText(from, gist.hash)));
}

/** "Can you hold it in your hand?" has only the words of small talk. A plain answer shows that it was none. */
function judgeFiller(memory: LoopMemory, hop: Hop): Verdict {
  const { part } = hop.gist;
  if (part === "question" && isFirstSaid(memory, hop)) return "asking";
  const isAsked = part === "answer" && memory.streaks?.some(({ asks, to }) => asks && to.includes(hop.from));
  return isAsked ? "new" : "empty";
}

function judge(memory: LoopMemory, hop: Hop): Verdict {
  const { gist } = hop;
  if (gist.kind === "filler") return judgeFiller(memory, hop);
  if (!isFirstSaid(memory, hop)) return "empty";
  return gist.kind === "thin" ? judgeThin(memory, gist) : "new";
}

function extendStreak(streaks: Streak[], { from, to, at }: Hop, verdict: Verdict): Streak | undefined {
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
  streak.inDoubt = verdict === "unclear" || undefined;
  streak.asks = verdict === "asking" || undefined;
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

function countEmpty(memory: LoopMemory, hop: Hop, verdict: Verdict): string[] | undefined {
  memory.streaks = (memory.streaks ?? []).filter(({ at }) => hop.at - at < STREAK_LAPSES_AFTER);
  const streak = extendStreak(memory.streaks, hop, verdict);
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
  if (verdict === "empty" || verdict === "asking") return countEmpty(memory, hop, verdict);
  const streak = memory.streaks?.find(({ from }) => from === hop.from);
  // One flourish among filler is filler. Several in a row are a polite conversation.
  if (verdict === "unclear" && streak && !streak.inDoubt) return countEmpty(memory, hop, verdict);
  if (verdict !== "new") {
    if (streak && --streak.count === 0) endStreaks(memory, [hop.from]);
  } else {
    if (memory.streaks) endStreaks(memory, [hop.from, ...hop.to]);
    if (!memory.streaks) memory.words = undefined;
  }
  return undefined;
}
