import { StickyNote, TriangleAlert, Zap } from "lucide-react";
import type { ReactElement } from "react";
import type { ParticipantDetails } from "#contract/rooms";
import type { AgentState } from "#contract/status";
import { formatList } from "../../ui/format";
import { isAgent, useRoom } from "../room-context";

const OBSTACLES: Partial<Record<AgentState, string>> = {
  stopped: "stopped",
  held_by_budget: "out of budget",
  not_listening: "not listening",
};

/** What sending the draft would do. */
export function Forecast({
  found,
  doubt,
}: {
  found: ParticipantDetails[];
  doubt: string | undefined;
}): ReactElement {
  const { supervision } = useRoom();
  function label({ id, name, connection_status }: ParticipantDetails): string {
    const state = supervision?.agents.find(({ agent }) => agent.id === id)?.state;
    const obstacle = (state && OBSTACLES[state]) ?? (connection_status === "disconnected" && "offline");
    return obstacle ? `${name} (${obstacle}, so it will wait)` : name;
  }
  const agents = found.filter(isAgent);
  const people = found.filter((each) => !isAgent(each));
  const effects = [
    agents.length > 0 && `Wakes ${formatList(agents.map(label))}`,
    people.length > 0 && `Notifies ${formatList(people.map(({ name }) => name))}`,
  ];
  return (
    <div className="forecast row wrap grow" role="status">
      <span className="row toned" data-tone={agents.length > 0 ? "accent" : "neutral"}>
        {agents.length > 0 ? <Zap /> : <StickyNote />}
        <span className="clamp">{effects.filter(Boolean).join(". ") || "A note: wakes nobody"}</span>
      </span>
      {doubt && (
        <span className="row toned" data-tone="warn">
          <TriangleAlert />
          <span className="truncate">{doubt}</span>
        </span>
      )}
    </div>
  );
}
