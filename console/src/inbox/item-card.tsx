import { CircleX, Gauge, Hourglass, type LucideIcon, MessageCircleQuestion, Repeat, X } from "lucide-react";
import { type ReactElement, useId } from "react";
import { Link } from "wouter";
import type { InboxItem, InboxKind } from "#contract/inbox";
import { client } from "../data/client";
import { useAction } from "../data/queries";
import { removeFromInbox, useIsSeated } from "../data/workspace";
import { messagePath, roomPath } from "../room/paths";
import { IconButton } from "../ui/button";
import { plural } from "../ui/format";
import { Badge } from "../ui/states";
import type { Tone } from "../ui/style";
import { Ago } from "../ui/time";
import { Question } from "./question";
import { Remedies } from "./remedies";

const LOOKS: Record<InboxKind, { icon: LucideIcon; tone: Tone }> = {
  attention: { icon: MessageCircleQuestion, tone: "accent" },
  stalled: { icon: Hourglass, tone: "warn" },
  failed: { icon: CircleX, tone: "bad" },
  loop: { icon: Repeat, tone: "warn" },
  budget: { icon: Gauge, tone: "warn" },
};

function Errors({ of }: { of: string[] }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre className="plain-text" tabIndex={0}>
      {[...new Set(of.toReversed())].join("\n\n")}
    </pre>
  );
}

export function ItemCard({ item }: { item: InboxItem }): ReactElement {
  const { icon: Icon, tone } = LOOKS[item.kind];
  const room = item.chat_room_id;
  const isSeated = useIsSeated(room);
  const headingId = useId();
  const { run, busy } = useAction();
  async function dismiss(): Promise<void> {
    removeFromInbox((await client.request("POST /me/inbox/{id}/dismiss", { params: { id: item.id } })).data);
  }
  return (
    <article className="card inbox-item" aria-labelledby={headingId}>
      <span className="emblem" data-tone={tone}>
        <Icon />
      </span>
      <header>
        <h2 id={headingId}>{item.text}</h2>
        <p className="byline">
          {isSeated ? (
            <Link
              className="truncate"
              href={"message_id" in item ? messagePath(room, item.message_id) : roomPath(room)}
            >
              # {item.room_title}
            </Link>
          ) : (
            <span className="truncate"># {item.room_title} (agents only)</span>
          )}
          <Ago at={item.since} />
          {item.kind === "attention" && item.blocking && <Badge tone="warn">Blocking</Badge>}
          {item.kind === "failed" && <span>{plural(item.attempt_count, "attempt")}</span>}
        </p>
      </header>
      <IconButton small icon={X} label="Dismiss" busy={busy} onClick={() => run(dismiss)} />
      <div className="stack">
        {item.kind !== "attention" && "excerpt" in item && item.excerpt && (
          <blockquote className="quote clamp">{item.excerpt}</blockquote>
        )}
        {item.kind === "failed" && <Errors of={item.errors} />}
        {item.kind === "attention" ? <Question item={item} /> : <Remedies item={item} isSeated={isSeated} />}
      </div>
    </article>
  );
}
