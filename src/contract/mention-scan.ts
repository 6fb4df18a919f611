import type { Participant } from "./rooms.js";

// The SDK and the console use this file too, so it must import nothing but types.

export const MENTION_TOKEN = /@\[\[([0-9a-f-]{36})\]\]/gi;
const TOKEN_HERE = new RegExp(MENTION_TOKEN.source, "iy");

export type Nameable = Pick<Participant, "id" | "name" | "status"> & { handle: string };

export interface Aliased {
  member: Nameable;
  /** What the sender called them, where it differs from their real handle and name. */
  alias?: { handle?: string | undefined; name?: string | undefined } | undefined;
}

export interface Label {
  member: Nameable;
  isHandle: boolean;
}

interface TrieNode {
  next: Map<string, TrieNode>;
  labels: Label[];
}

interface Match {
  start: number;
  end: number;
  labels: Label[];
}

/** Longer than any real name; it bounds the work at each `@`. */
export const LONGEST_LABEL = 201;
/** A search starts at every `@`, so this bounds how many of them can pass over one character. */
const MOST_AT_SIGNS_IN_LABEL = 2;

const newNode = (): TrieNode => ({ next: new Map(), labels: [] });

function insert(root: TrieNode, text: string | undefined, label: Label): void {
  if (!text || text.length > LONGEST_LABEL || text.split("@").length > MOST_AT_SIGNS_IN_LABEL + 1) return;
  let node = root;
  for (const unit of text.split("")) {
    const key = unit.toLowerCase();
    if (!node.next.has(key)) node.next.set(key, newNode());
    node = node.next.get(key) as TrieNode;
  }
  node.labels.push(label);
}

type Names = ReadonlyMap<string, Nameable>;

const rosterTries = new WeakMap<Names, TrieNode>();

function rosterTrie(roster: Names): TrieNode {
  let root = rosterTries.get(roster);
  if (root) return root;
  root = newNode();
  for (const member of roster.values()) {
    if (member.status === "blocked") continue;
    insert(root, member.handle, { member, isHandle: true });
    insert(root, member.name, { member, isHandle: false });
    insert(root, member.handle.split("/")[1], { member, isHandle: false });
  }
  rosterTries.set(roster, root);
  return root;
}

function aliasTrie(mentions: readonly Aliased[]): TrieNode {
  const root = newNode();
  for (const { member, alias } of mentions) {
    insert(root, alias?.handle, { member, isHandle: true });
    insert(root, alias?.name, { member, isHandle: false });
  }
  return root;
}

// Scripts written without spaces, and Korean particles, follow a name directly.
const WORD_CHARACTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]`;
const CONTINUES_AS_WORD = new RegExp(`[./-]?${WORD_CHARACTER}`, "uy");
const FOLLOWS_WORD = new RegExp(`(?<=${WORD_CHARACTER})@`, "uy");

function testAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** An `@` inside a word belongs to an email address. */
export const canStartMention = (text: string, at: number): boolean => !testAt(FOLLOWS_WORD, text, at);

function longestMatch(root: TrieNode, text: string, start: number): Match | undefined {
  let match: Match | undefined;
  let node: TrieNode | undefined = root;
  for (let end = start + 2; node && end <= text.length; end++) {
    node = node.next.get((text[end - 1] as string).toLowerCase());
    if (node?.labels.length && !testAt(CONTINUES_AS_WORD, text, end))
      match = { start, end, labels: node.labels };
  }
  return match;
}

/** Every `@name` and `@handle` of a participant, and the ids of the tokens already in the text. */
export function scanMentions(
  text: string,
  roster: Names,
  mentions: readonly Aliased[],
): [Match[], Set<string>] {
  const matches: Match[] = [];
  const tokenIds = new Set<string>();
  let aliases: TrieNode | undefined;
  for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
    TOKEN_HERE.lastIndex = at;
    const tokenId = TOKEN_HERE.exec(text)?.[1];
    if (tokenId) tokenIds.add(tokenId.toLowerCase());
    if (tokenId || !canStartMention(text, at)) continue;
    aliases ??= aliasTrie(mentions);
    const real = longestMatch(rosterTrie(roster), text, at);
    const alias = longestMatch(aliases, text, at);
    const match = alias && alias.end >= (real?.end ?? 0) ? alias : real;
    if (!match) continue;
    matches.push(match);
    at = match.end - 1;
  }
  return [matches, tokenIds];
}

export interface Naming extends Pick<Match, "start" | "end"> {
  /** The participants whom it could mean. A handle means one. */
  meant: Nameable[];
}

/** Each `@handle` or `@name` in the text. */
export function namingsIn(text: string, participants: readonly Participant[]): Naming[] {
  const roster = new Map(participants.map((each) => [each.id, { ...each, handle: each.handle ?? "" }]));
  return scanMentions(text, roster, [])[0].map(({ start, end, labels }) => {
    const byHandle = labels.filter(({ isHandle }) => isHandle);
    const meant = new Set((byHandle.length > 0 ? byHandle : labels).map(({ member }) => member));
    return { start, end, meant: [...meant] };
  });
}

export function participantsNamedIn(text: string, participants: readonly Participant[]): Nameable[][] {
  return namingsIn(text, participants).map(({ meant }) => meant);
}
