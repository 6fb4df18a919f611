import type { HistoryRow } from "bandstand/client";
import { ListFilter, X } from "lucide-react";
import type { ReactElement } from "react";
import type { HistoryQuery } from "#contract/routes/messages";
import { Avatar } from "../../ui/avatar";
import { Button } from "../../ui/button";
import { Menu, MenuCheck, MenuItem, MenuLabel, MenuSeparator } from "../../ui/menu";
import { useRoom } from "../room-context";

const KINDS = {
  text: "Messages",
  tools: "Tool calls",
  thought: "Thoughts",
  task: "Task events",
  attention: "Questions",
  error: "Errors",
  room: "Joins and notices",
};
type Kind = keyof typeof KINDS;

/** An empty list lets everything through. */
export interface Filter {
  kinds: Kind[];
  senders: string[];
}

export const NO_FILTER: Filter = { kinds: [], senders: [] };

function kindOf({ message_type: type }: HistoryRow): Kind {
  if (type === "tool_call" || type === "tool_result") return "tools";
  return type === "participant" || type === "system" ? "room" : type;
}

export function passes({ kinds, senders }: Filter, row: HistoryRow): boolean {
  return (
    (kinds.length === 0 || kinds.includes(kindOf(row))) &&
    (senders.length === 0 || senders.includes(row.sender_id))
  );
}

/** The server can filter by one type, which finds a rare one without reading the whole room. */
export function serverTypeOf({ kinds: [kind, ...others] }: Filter): HistoryQuery["message_type"] {
  return others.length > 0 || kind === "tools" || kind === "room" ? undefined : kind;
}

const toggled = <Each,>(list: Each[], item: Each): Each[] =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

export function FilterMenu({
  filter,
  onChange,
}: {
  filter: Filter;
  onChange(filter: Filter): void;
}): ReactElement {
  const { participants } = useRoom();
  const { kinds, senders } = filter;
  const count = kinds.length + senders.length;
  return (
    <Menu
      trigger={
        <Button
          small
          variant="ghost"
          icon={ListFilter}
          aria-label={count > 0 ? `Filter, ${count} set` : "Filter"}
        >
          <span className="wide-only">Filter</span>
          {count > 0 && <span className="count urgent">{count}</span>}
        </Button>
      }
    >
      <MenuLabel>Show only</MenuLabel>
      {(Object.keys(KINDS) as Kind[]).map((kind) => (
        <MenuCheck
          key={kind}
          checked={kinds.includes(kind)}
          onSelect={() => onChange({ senders, kinds: toggled(kinds, kind) })}
        >
          {KINDS[kind]}
        </MenuCheck>
      ))}
      <MenuSeparator />
      <MenuLabel>From</MenuLabel>
      {participants.map((each) => (
        <MenuCheck
          key={each.id}
          checked={senders.includes(each.id)}
          onSelect={() => onChange({ kinds, senders: toggled(senders, each.id) })}
        >
          <Avatar of={each} size={18} />
          <span className="truncate">{each.name}</span>
        </MenuCheck>
      ))}
      {count > 0 && (
        <>
          <MenuSeparator />
          <MenuItem icon={X} onSelect={() => onChange(NO_FILTER)}>
            Clear the filter
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
