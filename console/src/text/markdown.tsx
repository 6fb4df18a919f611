import { ImageOff } from "lucide-react";
import { createElement, memo, type ReactElement, type ReactNode, useMemo } from "react";
import { classes } from "../ui/style";
import { asBlocks, breakable, LONGEST_BLOCK } from "./breakable";
import { CodeBlock } from "./code-block";
import { type MarkdownNode, parseMarkdown } from "./markdown-parser";
import { findNamed, type Named, spellMentions } from "./mentions";

interface Reading {
  mentions: readonly (Named & { kind?: string })[];
  readerId?: string | undefined;
}

interface Context extends Reading {
  isInLink?: boolean;
}

const PLAIN_TAGS = new Set(["p", "blockquote", "ul", "em", "strong", "s", "thead", "tbody", "tr"]);
const OUTSIDE = { target: "_blank", rel: "noopener noreferrer nofollow" };
const CHECKBOX = /^\[([ xX])\] /;

function MentionChip({ id, mentions, readerId }: Reading & { id: string }): ReactElement {
  const actor = findNamed(mentions, id);
  return (
    <bdi
      className={classes("mention", id === readerId && "mine", actor?.kind === "reference" && "reference")}
      title={actor?.handle ? `@${actor.handle}` : undefined}
    >
      @{actor?.name ?? "unknown"}
    </bdi>
  );
}

function lengthOf({ token, children }: MarkdownNode): number {
  return children.reduce((length, child) => length + lengthOf(child), token.content.length);
}

function renderAll(nodes: MarkdownNode[], context: Context): ReactElement {
  const blocks: ReactNode[][] = [[]];
  let length = 0;
  for (const node of nodes) {
    const { block, type } = node.token;
    // A huge paragraph is cut at its own line breaks, which nobody can see, if it has any.
    const isBreak = type.endsWith("break");
    const isCut = length > LONGEST_BLOCK * (isBreak ? 1 : 2);
    if (isCut) blocks.push([]);
    if (!(isCut && isBreak)) blocks.at(-1)?.push(render(node, context));
    length = (isCut ? 0 : length) + (block ? 0 : lengthOf(node));
  }
  return asBlocks(blocks);
}

/** Builds elements from a fixed list of tags. No text is ever parsed as HTML. */
function render({ token, children }: MarkdownNode, context: Context): ReactNode {
  const inner = (): ReactElement => renderAll(children, context);
  const attribute = (name: string): string => String(token.attrGet(name) ?? "");
  const text = (): string => spellMentions(token.content, context.mentions, "handle");

  switch (token.type) {
    case "text":
      return breakable(token.content);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "mention":
      return <MentionChip id={token.content} {...context} />;
    case "code_inline":
      return <code>{breakable(text())}</code>;
    case "fence":
    case "code_block":
      return <CodeBlock code={text().replace(/\n$/, "")} language={token.info.trim().split(/\s/)[0]} />;
    case "link_open":
      return (
        <a href={attribute("href")} title={attribute("href")} {...OUTSIDE}>
          {renderAll(children, { ...context, isInLink: true })}
        </a>
      );
    case "image": {
      // Fetching it would tell its host who read the message, and whatever an agent put in the address.
      const label = (
        <span className="remote-image">
          <ImageOff />
          {breakable(token.content || "Image")}
        </span>
      );
      if (context.isInLink) return label;
      return (
        <a href={attribute("src")} title={attribute("src")} {...OUTSIDE}>
          {label}
        </a>
      );
    }
    case "heading_open":
      // A message's headings stay out of the page's outline.
      return (
        <p className={`heading ${token.tag}`} dir="auto">
          {inner()}
        </p>
      );
    case "ordered_list_open":
      return <ol start={Number(attribute("start") || 1)}>{inner()}</ol>;
    case "list_item_open":
      return renderItem(children, context);
    case "table_open":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <div className="table" tabIndex={0}>
          <table>{inner()}</table>
        </div>
      );
    case "th_open":
    case "td_open":
      return createElement(token.tag, { "data-align": attribute("style").split(":")[1] }, inner());
    default:
      if (token.hidden || !PLAIN_TAGS.has(token.tag)) return inner();
      return createElement(token.tag, token.tag === "p" ? { dir: "auto" } : null, inner());
  }
}

function renderItem(children: MarkdownNode[], context: Context): ReactElement {
  const first = children[0]?.children[0]?.children[0]?.token;
  const mark = first?.type === "text" ? CHECKBOX.exec(first.content)?.[1] : undefined;
  if (!first || !mark) return <li>{renderAll(children, context)}</li>;
  first.content = first.content.replace(CHECKBOX, "");
  return (
    <li className="checklist-item">
      <input type="checkbox" disabled checked={mark !== " "} aria-label={mark === " " ? "To do" : "Done"} />
      {renderAll(children, context)}
    </li>
  );
}

const NOBODY: Named[] = [];

export const Markdown = memo(function Markdown({
  text,
  mentions = NOBODY,
  readerId,
}: Partial<Reading> & { text: string }): ReactElement {
  const body = useMemo(() => {
    const nodes = parseMarkdown(text);
    return nodes ? (
      renderAll(nodes, { mentions, readerId })
    ) : (
      <p className="plain-text">{breakable(spellMentions(text, mentions))}</p>
    );
  }, [text, mentions, readerId]);
  return <div className="markdown">{body}</div>;
});
