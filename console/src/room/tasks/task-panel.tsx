import { Archive, ArchiveRestore, Ban, Pencil, Replace } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Task, WorkStatus } from "#contract/tasks";
import { useAction, usePages, useRoute } from "../../data/queries";
import { useMe } from "../../data/session";
import { Markdown } from "../../text/markdown";
import { Button } from "../../ui/button";
import { confirmThen } from "../../ui/dialog";
import { TextArea, useForm } from "../../ui/form";
import { sentenceCase } from "../../ui/format";
import { Menu, MenuItem, MoreMenu } from "../../ui/menu";
import { Badge, Loaded, Problem } from "../../ui/states";
import { Panel, PanelSection } from "../panel";
import { taskPath, tasksPath } from "../paths";
import { ActorAvatar } from "../people/actor-avatar";
import { useRoom } from "../room-context";
import { History } from "./history";
import { addTask, changeTask, editTask } from "./task-forms";
import { WORK_STATUSES } from "./work-status";

function StatusBadge({ status }: { status: WorkStatus }): ReactElement {
  const { label, ...look } = WORK_STATUSES[status];
  return <Badge {...look}>{label}</Badge>;
}

function TaskMenu({ task }: { task: Task }): ReactNode {
  const { run } = useAction();
  const cancel = (): void =>
    confirmThen({
      title: `Cancel task #${task.number}?`,
      warning: "A cancelled task keeps its history, but cannot be brought back.",
      action: "Cancel the task",
      onSubmit: () => changeTask(task, { state: "cancelled" }),
    });
  if (task.state === "archived") {
    return (
      <Button small icon={ArchiveRestore} onClick={() => run(() => changeTask(task, { state: "active" }))}>
        Bring back
      </Button>
    );
  }
  if (task.state !== "active") return null;
  return (
    <MoreMenu label="Task actions">
      <MenuItem icon={Pencil} onSelect={() => editTask(task)}>
        Edit
      </MenuItem>
      <MenuItem icon={Replace} onSelect={() => addTask(task.chat_room_id, task)}>
        Replace with a new task
      </MenuItem>
      <MenuItem icon={Archive} onSelect={() => run(() => changeTask(task, { state: "archived" }))}>
        Archive
      </MenuItem>
      <MenuItem danger icon={Ban} onSelect={cancel}>
        Cancel
      </MenuItem>
    </MoreMenu>
  );
}

function OwnStatus({ task }: { task: Task }): ReactElement {
  const me = useMe();
  const { run, busy } = useAction();
  const isAssigned = task.assignments.some(({ assignee }) => assignee.id === me.id);
  return (
    <Menu
      align="start"
      trigger={
        <Button small busy={busy}>
          {isAssigned ? "Change your status" : "Take part"}
        </Button>
      }
    >
      {Object.entries(WORK_STATUSES).map(([status, { label, icon }]) => (
        <MenuItem
          key={status}
          icon={icon}
          onSelect={() => run(() => changeTask(task, { status: status as WorkStatus }))}
        >
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

function CommentForm({ task }: { task: Task }): ReactElement {
  const [comment, setComment] = useState("");
  const form = useForm(() => changeTask(task, { comment }).then(() => setComment("")));
  return (
    <form className="stack tight" onSubmit={form.submit}>
      <TextArea
        label="Comment"
        rows={2}
        required
        value={comment}
        onChange={({ target }) => setComment(target.value)}
      />
      <Problem error={form.error} />
      <div>
        <Button small type="submit" busy={form.busy}>
          Add the comment
        </Button>
      </div>
    </form>
  );
}

function Details({ task, isEditable }: { task: Task; isEditable: boolean }): ReactElement {
  const history = usePages("GET /me/chats/{chat_id}/tasks/{id}/history", {
    params: { chat_id: task.chat_room_id, id: task.id },
    query: { limit: 100 },
  });
  return (
    <>
      <div className="stack tight">
        <p className="task-subject">{task.subject}</p>
        <div className="row wrap">
          {task.state === "active" ? (
            <StatusBadge status={task.overall_status} />
          ) : (
            <Badge>{sentenceCase(task.state)}</Badge>
          )}
          {task.superseded_by_id && (
            <Link className="link" href={taskPath(task.chat_room_id, task.superseded_by_id)}>
              See its replacement
            </Link>
          )}
        </div>
      </div>
      {task.detail && <Markdown text={task.detail} />}
      <PanelSection title="Assignees">
        {task.assignments.map(({ assignee, status, active_form }) => (
          <div key={assignee.id} className="row">
            <ActorAvatar of={assignee} size={20} />
            <span className="grow truncate" title={active_form}>
              {assignee.name} <span className="faint">{status !== "completed" && active_form}</span>
            </span>
            <StatusBadge status={status} />
          </div>
        ))}
        {task.assignments.length === 0 && <p className="faint">Nobody has taken it yet.</p>}
        {isEditable && (
          <div>
            <OwnStatus task={task} />
          </div>
        )}
      </PanelSection>
      <PanelSection title="History">
        <Loaded query={history}>{(entries) => <History entries={entries} />}</Loaded>
      </PanelSection>
      {isEditable && <CommentForm task={task} />}
    </>
  );
}

export function TaskPanel({ reference }: { reference: string }): ReactElement {
  const { room } = useRoom();
  const query = useRoute("GET /me/chats/{chat_id}/tasks/{id}", {
    params: { chat_id: room.id, id: reference },
  });
  const isOpen = room.status === "active";
  return (
    <Panel
      title={query.data ? `Task #${query.data.number}` : "Task"}
      closesTo={tasksPath(room.id)}
      actions={isOpen && query.data && <TaskMenu task={query.data} />}
    >
      <Loaded query={query}>
        {(task) => <Details task={task} isEditable={isOpen && task.state === "active"} />}
      </Loaded>
    </Panel>
  );
}
