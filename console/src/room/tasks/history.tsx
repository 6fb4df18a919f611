import type { ReactElement } from "react";
import type { BoardEvent, TaskEvent, WorkStatus } from "#contract/tasks";
import { Markdown } from "../../text/markdown";
import { formatList } from "../../ui/format";
import { Ago } from "../../ui/time";
import { ActorAvatar } from "../people/actor-avatar";
import { WORK_STATUSES } from "./work-status";

type Entry = TaskEvent | BoardEvent;
type Change = { from: string | null; to: string };

const EXCERPT_CHARACTERS = 300;

const FIELDS = {
  subject: "the subject",
  detail: "the detail",
  active_form: "their progress note",
  linked_native_id: "their own id for it",
  goal_title: "the goal",
  goal_summary: "the summary",
};

const DEEDS: Record<Exclude<Entry["event"], "status_changed" | "edited" | "goal_edited">, string> = {
  created: "added the task",
  commented: "commented",
  dropped: "left the room, and with it the task",
  cancelled: "cancelled the task",
  superseded: "replaced the task",
  archived: "archived the task",
  unarchived: "brought the task back",
  goal_set: "set the goal",
};

function changesOf({ payload }: Entry): (Change & { field: string })[] {
  return Object.entries(FIELDS).flatMap(([name, field]) =>
    typeof payload[name] === "object" ? { field, ...(payload[name] as Change) } : [],
  );
}

function deedOf(entry: Entry): string {
  const { event, payload } = entry;
  if (event === "status_changed")
    return `moved to ${WORK_STATUSES[(payload.status as { to: WorkStatus }).to].label}`;
  if (event === "edited" || event === "goal_edited")
    return `changed ${formatList(changesOf(entry).map(({ field }) => field))}`;
  return DEEDS[event];
}

export function History({ entries }: { entries: Entry[] }): ReactElement {
  return (
    <ol className="history">
      {entries.map((entry) => (
        <li key={`${entry.at} ${entry.event}`}>
          <ActorAvatar of={entry.actor} size={20} />
          <div className="stack tight">
            <p className="soft">
              <strong>{entry.actor.name}</strong> {deedOf(entry)}{" "}
              <span className="faint">
                <Ago at={entry.at} />
              </span>
            </p>
            {entry.event === "commented" && <Markdown text={String(entry.payload.text)} />}
            {changesOf(entry).map(({ field, from, to }) => (
              <blockquote key={field} className="faint">
                {from && <del className="clamp">{from.slice(0, EXCERPT_CHARACTERS)}</del>}
                <ins className="clamp">{to.slice(0, EXCERPT_CHARACTERS)}</ins>
              </blockquote>
            ))}
          </div>
        </li>
      ))}
    </ol>
  );
}
