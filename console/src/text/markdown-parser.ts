import MarkdownIt, { type Token } from "markdown-it";
import { MENTION_TOKEN } from "#contract/mention-scan";

export interface MarkdownNode {
  token: Token;
  children: MarkdownNode[];
}

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const TOKEN_HERE = new RegExp(MENTION_TOKEN.source, "iy");

const parser = new MarkdownIt({ html: false, breaks: true, linkify: true, maxNesting: 20 });
// `routes.py` and `README.md` end in country codes, but are no addresses.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.validateLink = (url) => SAFE_LINK.test(url.trim());

parser.inline.ruler.before("link", "mention", (state, silent) => {
  TOKEN_HERE.lastIndex = state.pos;
  const match = TOKEN_HERE.exec(state.src);
  if (!match || TOKEN_HERE.lastIndex > state.posMax) return false;
  if (!silent) state.push("mention", "", 0).content = match[1] as string;
  state.pos += match[0].length;
  return true;
});

/** Emphasis nests without the parser's limit, and rendering recurses. */
const DEEPEST = 40;

function nest(tokens: readonly Token[]): MarkdownNode[] {
  const root: MarkdownNode[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const siblings = open.at(-1) as MarkdownNode[];
    const node = { token, children: token.type === "inline" ? nest(token.children ?? []) : [] };
    const tooDeep = token.nesting > 0 && open.length > DEEPEST;
    if (!tooDeep) siblings.push(node);
    if (token.nesting > 0) open.push(tooDeep ? siblings : node.children);
  }
  return root;
}

const MOST_NODES = 20_000;
const NODES_IN_CODE_BLOCK = 20;

function costOf(tokens: readonly Token[]): number {
  return tokens.reduce((cost, { type, tag, block, nesting, children }) => {
    if (type === "inline") return cost + costOf(children ?? []);
    return cost + (block && tag === "code" ? NODES_IN_CODE_BLOCK : Number(nesting >= 0));
  }, 0);
}

/**
 * Gives nothing for text that would make far more elements than any prose of its length does: the parser
 * fills in a table's missing cells, so a few hundred characters can ask for thousands.
 */
export function parseMarkdown(text: string): MarkdownNode[] | undefined {
  const tokens = parser.parse(text, {});
  return costOf(tokens) > Math.min(MOST_NODES, 200 + text.length) ? undefined : nest(tokens);
}
