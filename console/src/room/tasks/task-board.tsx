import { Archive, Ban, type LucideIcon, Plus, Replace, SquareKanban } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Link } from "wouter";
import type { Task } from "#contract/tasks";
import { patch, refresh, replacing, useAll } from "../../data/queries";
import { useTopic } from "../../data/session";
import { Button } from "../../ui/button";
import { Capped } from "../../ui/capped";
import { Choices } from "../../ui/form";
import { Badge, Empty, Loaded } from "../../ui/states";
import type { Tone } from "../../ui/style";
import { taskPath } from "../paths";
import { ActorAvatar } from "../people/actor-avatar";
import { useRoom } from "../room-context";
import { Goal } from "./goal";
import { addTask } from "./task-forms";
import { TaskPanel } from "./task-panel";
import { WORK_STATUSES } from "./work-status";
import "./tasks.css";

interface ColumnSpec {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  holds(task: Task): boolean;
}

const COLUMNS: Record<"active" | "closed", ColumnSpec[]> = {
  active: (["pending", "in_progress", "in_review", "blocked", "completed"] as const).map((status) => ({
    ...WORK_STATUSES[status],
    holds: ({ state, overall_status }) =>
      state === "active" && (overall_status === "failed" ? "blocked" : overall_status) === status,
  })),
  closed: [
    { label: "Archived", tone: "neutral", icon: Archive, holds: ({ state }) => state === "archived" },
    { label: "Replaced", tone: "neutral", icon: Replace, holds: ({ state }) => state === "superseded" },
    { label: "Cancelled", tone: "neutral", icon: Ban, holds: ({ state }) => state === "cancelled" },
  ],
};

function Card({ task }: { task: Task }): ReactElement {
  const doing = task.assignments.find(({ status, active_form }) => status === "in_progress" && active_form);
  return (
    <li>
      <Link
        className={(isOpen) => `task-card card${isOpen ? " open" : ""}`}
        href={taskPath(task.chat_room_id, task.number)}
      >
        <span className="row">
          <span className="faint grow">#{task.number}</span>
          {task.overall_status === "failed" && <Badge tone="bad">Failed</Badge>}
          <span className="avatars" title={task.assignments.map(({ assignee }) => assignee.name).join(", ")}>
            {task.assignments.slice(0, 4).map(({ assignee }) => (
              <ActorAvatar key={assignee.id} of={assignee} size={18} />
            ))}
          </span>
        </span>
        <span className="clamp">{task.subject}</span>
        {doing && <span className="faint truncate">{doing.active_form}</span>}
      </Link>
    </li>
  );
}

function Column({
  spec: { label, tone, icon: Icon, holds },
  tasks,
}: {
  spec: ColumnSpec;
  tasks: Task[];
}): ReactElement {
  const own = tasks.filter(holds);
  return (
    <section className="task-column" aria-label={label}>
      <h3 className="row" data-tone={tone}>
        <Icon className="toned" />
        {label} <span className="faint">{own.length}</span>
      </h3>
      <Capped items={own}>
        {(shown) => (
          <ul className="stack tight">
            {shown.map((task) => (
              <Card key={task.id} task={task} />
            ))}
          </ul>
        )}
      </Capped>
    </section>
  );
}

function useLiveBoard(roomId: string): void {
  const refreshOpenTask = (): Promise<void> =>
    refresh("GET /me/chats/{chat_id}/tasks/{id}", "GET /me/chats/{chat_id}/tasks/{id}/history");
  useTopic("room_tasks", roomId, {
    onJoin: () => [
      refresh("GET /me/chats/{chat_id}/tasks", "GET /me/chats/{chat_id}/board"),
      refreshOpenTask(),
    ],
    task_created: () => refresh("GET /me/chats/{chat_id}/tasks"),
    task_updated(changed) {
      patch("GET /me/chats/{chat_id}/tasks", replacing(changed));
      void refreshOpenTask();
    },
    board_updated: () => refresh("GET /me/chats/{chat_id}/board"),
  });
}

export function TaskBoard({ openTask }: { openTask: string | undefined }): ReactElement {
  const { room } = useRoom();
  const [shelf, setShelf] = useState<keyof typeof COLUMNS>("active");
  const query = useAll("GET /me/chats/{chat_id}/tasks", {
    params: { chat_id: room.id },
    query: { state: "all", limit: 100 },
  });
  useLiveBoard(room.id);
  const add = room.status === "active" && (
    <Button small variant="primary" icon={Plus} onClick={() => addTask(room.id)}>
      New task
    </Button>
  );
  const empty = (
    <Empty icon={SquareKanban} title="No tasks yet" actions={add}>
      Agents and people add tasks here, take them, and report how far they are.
    </Empty>
  );
  return (
    <>
      <div className="room-page stack">
        <Goal />
        <Loaded query={query} empty={empty}>
          {(tasks) => (
            <>
              <div className="row">
                <div className="grow row">
                  <Choices<keyof typeof COLUMNS>
                    label="Tasks to show"
                    value={shelf}
                    onChange={setShelf}
                    options={{ active: "Active", closed: "Put away" }}
                  />
                </div>
                {add}
              </div>
              <div className="task-columns">
                {COLUMNS[shelf].map((spec) => (
                  <Column key={spec.label} spec={spec} tasks={tasks} />
                ))}
              </div>
            </>
          )}
        </Loaded>
      </div>
      {openTask && <TaskPanel key={openTask} reference={openTask} />}
    </>
  );
}
