import type { Activity, ActivityDetail, ActivityReport } from "../../contract/executions.js";
import { type App, perApp } from "../app.js";
import { type Cancel, SECOND } from "../clock.js";
import { pushEvent } from "../events.js";
import type { Caller } from "../identity/caller.js";
import { batchInRoom } from "../rooms/room-writes.js";

const LAPSES_AFTER = 10 * SECOND;

type Change = "started" | "changed" | "stopped";

/** Who is working where. Each node keeps its own copy in memory, from the same events. */
class ActivityBoard {
  readonly #app: App;
  readonly #rooms = new Map<string, Map<string, { activity: Activity; cancelLapse: Cancel }>>();

  constructor(app: App) {
    this.#app = app;
    app.events.listen((event) => {
      if (event.kind === "left") this.#stop(event.roomId, event.actorId);
      if (event.kind !== "activity") return;
      const { roomId, agentId, executionId, working, activity } = event;
      if (working) this.#work(roomId, { agent_id: agentId, execution_id: executionId, working, activity });
      else this.#stop(roomId, agentId);
    });
  }

  workingIn(roomId: string): Activity[] {
    return [...(this.#rooms.get(roomId)?.values() ?? [])].map(({ activity }) => activity);
  }

  #work(roomId: string, activity: Activity): void {
    const agents = this.#rooms.get(roomId) ?? new Map();
    const before = agents.get(activity.agent_id);
    before?.cancelLapse();
    const cancelLapse = this.#app.clock.after(LAPSES_AFTER, () => this.#stop(roomId, activity.agent_id));
    this.#rooms.set(roomId, agents.set(activity.agent_id, { activity, cancelLapse }));
    if (!before) this.#push(roomId, "started", activity);
    else if (JSON.stringify(before.activity) !== JSON.stringify(activity))
      this.#push(roomId, "changed", activity);
  }

  #stop(roomId: string, agentId: string): void {
    const agents = this.#rooms.get(roomId);
    const before = agents?.get(agentId);
    if (!agents || !before) return;
    before.cancelLapse();
    agents.delete(agentId);
    if (agents.size === 0) this.#rooms.delete(roomId);
    this.#push(roomId, "stopped", {
      agent_id: agentId,
      execution_id: before.activity.execution_id,
      working: false,
    });
  }

  #push(roomId: string, change: Change, activity: Activity): void {
    const payloads = { users: activity, agents: activity };
    this.#app.events.emit(pushEvent("room_activity", roomId, `agent_activity_${change}`, payloads));
  }
}

/** Get it once at start-up, so that it hears every event. */
export const activityBoard = perApp((app) => new ActivityBoard(app));

/** Band's clients accept `name` on tool calls only. */
function detailOf({ activity }: ActivityReport): ActivityDetail | undefined {
  if (!activity) return undefined;
  return {
    kind: activity.kind,
    name: activity.kind === "tool_call" ? (activity.name ?? undefined) : undefined,
  };
}

/** Resolves to whether the agent now counts as working, which a stopped one never does. */
export function reportActivity(
  app: App,
  caller: Caller,
  roomId: string,
  report: ActivityReport,
): Promise<boolean> {
  return batchInRoom(app, caller, { roomId }, ({ ledger, member }) => {
    const working = report.working && member.stopped_at === null;
    const executionId = member.execution_id;
    ledger.publish({
      kind: "activity",
      agentId: caller.id,
      roomId,
      executionId,
      working,
      activity: detailOf(report),
    });
    return working;
  });
}
