import { limits } from "#contract/limits";
import type { Board, Task, TaskChanges } from "#contract/tasks";
import { client } from "../../data/client";
import { FormDialog, openDialog } from "../../ui/dialog";
import { TextArea, TextField } from "../../ui/form";

interface Form {
  title: string;
  action: string;
  labels: [heading: string, prose: string];
  values?: [heading: string | null, prose: string | null];
  hint?: string;
  save(heading: string, prose: string): Promise<unknown>;
}

function openForm({ title, action, labels, values, hint, save }: Form): void {
  openDialog(
    <FormDialog
      wide
      title={title}
      action={action}
      onSubmit={(fields) => save(fields.text("heading"), fields.text("prose"))}
    >
      <TextField
        label={labels[0]}
        name="heading"
        required
        maxLength={limits.task_heading_characters}
        defaultValue={values?.[0] ?? ""}
      />
      <TextArea label={labels[1]} name="prose" rows={6} defaultValue={values?.[1] ?? ""} hint={hint} />
    </FormDialog>,
  );
}

export function changeTask({ chat_room_id, id }: Task, body: TaskChanges): Promise<unknown> {
  return client.request("POST /me/chats/{chat_id}/tasks/{id}", {
    params: { chat_id: chat_room_id, id },
    body,
  });
}

export function addTask(roomId: string, replaced?: Task): void {
  openForm({
    title: replaced ? `Replace task #${replaced.number}` : "New task",
    action: replaced ? "Replace" : "Add the task",
    labels: ["Subject", "Detail"],
    values: replaced && [replaced.subject, replaced.detail],
    hint: "A task wakes nobody. Mention an agent in the chat to have it start.",
    save: (subject, detail) =>
      client.request("POST /me/chats/{chat_id}/tasks", {
        params: { chat_id: roomId },
        body: { subject, detail, supersedes_id: replaced?.id },
      }),
  });
}

export function editTask(task: Task): void {
  openForm({
    title: `Edit task #${task.number}`,
    action: "Save",
    labels: ["Subject", "Detail"],
    values: [task.subject, task.detail],
    save: (subject, detail) => changeTask(task, { subject, detail }),
  });
}

export function editGoal({ chat_room_id, goal_title, goal_summary }: Board): void {
  openForm({
    title: "The room's goal",
    action: "Save",
    labels: ["Goal", "Summary"],
    values: [goal_title, goal_summary],
    hint: "Every agent in the room can read it.",
    save: (title, summary) =>
      client.request("PUT /me/chats/{chat_id}/board", {
        params: { chat_id: chat_room_id },
        body: { goal_title: title, goal_summary: summary },
      }),
  });
}
