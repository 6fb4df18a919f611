import type { HistoryRow } from "bandstand/client";
import type { ReactElement } from "react";
import { useMe } from "../../data/session";
import { breakable } from "../../text/breakable";
import { Markdown } from "../../text/markdown";
import { classes } from "../../ui/style";
import { mentionsOf } from "./sender";
import { useDisclosure } from "./use-disclosure";

const LONG_CHARACTERS = 2500;
const LONG_LINES = 40;

/** A row's text. Only its start is drawn until the reader asks, so huge rows cost what usual ones do. */
export function Body({ row }: { row: HistoryRow }): ReactElement {
  const me = useMe();
  const [isOpen, toggle] = useDisclosure(`text ${row.id}`);
  const start = row.content.slice(0, LONG_CHARACTERS).split("\n", LONG_LINES).join("\n");
  const isLong = start.length < row.content.length;
  const text = isOpen ? row.content : start;
  return (
    <div className="grow">
      <div className={classes(isLong && !isOpen && "folded-text")}>
        {row.message_type === "error" ? (
          <pre className="error-text">{breakable(text)}</pre>
        ) : (
          <Markdown text={text} mentions={mentionsOf(row)} readerId={me.id} />
        )}
      </div>
      {isLong && (
        <button type="button" className="link" aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
