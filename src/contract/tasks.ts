import { z } from "zod";
import { actorNames, boundedText, Id, Metadata, Timestamp, visible } from "./fields.js";
import { limits } from "./limits.js";

export const TaskActor = z
  .object(actorNames)
  .meta({ id: "TaskActor", description: "A participant, under the name it had when it wrote." });
export type TaskActor = z.infer<typeof TaskActor>;

export const WorkStatus = z.enum(["pending", "in_progress", "blocked", "in_review", "failed", "completed"]);
export type WorkStatus = z.infer<typeof WorkStatus>;
export const TaskState = z.enum(["active", "cancelled", "superseded", "archived"]);
export type TaskState = z.infer<typeof TaskState>;

export const TaskAssignment = z
  .object({
    assignee: TaskActor,
    status: WorkStatus,
    active_form: z.string(),
    linked_native_id: z.string(),
    updated_at: Timestamp,
  })
  .meta({ id: "TaskAssignment", description: "One participant's own progress on a task." });
export type TaskAssignment = z.infer<typeof TaskAssignment>;

const entryFields = {
  actor: TaskActor,
  at: Timestamp,
  payload: Metadata.describe("A changed field appears as `{from, to}` under its name."),
};

export const TaskEvent = z
  .object({
    event: z.enum([
      "created",
      "edited",
      "status_changed",
      "commented",
      "dropped",
      "cancelled",
      "superseded",
      "archived",
      "unarchived",
    ]),
    ...entryFields,
  })
  .meta({ id: "TaskEvent" });
export type TaskEvent = z.infer<typeof TaskEvent>;

export const BoardEvent = z
  .object({ event: z.enum(["goal_set", "goal_edited"]), ...entryFields })
  .meta({ id: "BoardEvent" });
export type BoardEvent = z.infer<typeof BoardEvent>;

function embedded<Entry extends z.ZodType>(entry: Entry) {
  return {
    history: z.array(entry).optional().describe("With `include=history`: the last 100, oldest first."),
    history_truncated: z.boolean().optional().describe("With `include=history`: whether any are left out."),
  };
}

export const Task = z
  .object({
    id: Id,
    chat_room_id: Id,
    number: z.number().int().describe("Counts up from 1 in each room."),
    subject: z.string(),
    detail: z.string(),
    state: TaskState,
    overall_status: WorkStatus.describe(
      "`completed` once every assignee is. Else the first that any has of `blocked`, `in_progress`, `in_review` and `failed`, or `pending`.",
    ),
    assignments: z.array(TaskAssignment),
    superseded_by_id: Id.nullable(),
    created_by: TaskActor,
    inserted_at: Timestamp,
    updated_at: Timestamp,
    ...embedded(TaskEvent),
  })
  .meta({ id: "Task" });
export type Task = z.infer<typeof Task>;

export const Board = z
  .object({
    chat_room_id: Id,
    goal_title: z.string().nullable(),
    goal_summary: z.string().nullable(),
    created_by: TaskActor.nullable(),
    updated_by: TaskActor.nullable(),
    inserted_at: Timestamp.nullable(),
    updated_at: Timestamp.nullable(),
    ...embedded(BoardEvent),
  })
  .meta({ id: "Board", description: "A room's goal. Until one is set, all but the room's id is null." });
export type Board = z.infer<typeof Board>;

export const Heading = boundedText(limits.task_heading_characters);
export const Prose = boundedText(limits.task_text_characters);

export const NewTask = z.object({
  subject: visible(Heading),
  detail: Prose.nullish(),
  supersedes_id: z
    .union([z.string(), z.number()], "must be a task's id or number")
    .nullish()
    .describe("The id or number of an active task that this one replaces."),
});
export type NewTask = z.infer<typeof NewTask>;

function atLeastOne<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z
    .object(shape)
    .refine(
      (fields) => Object.values(fields).some((value) => value !== null && value !== undefined),
      `needs at least one of: ${Object.keys(shape).join(", ")}`,
    );
}

export const TaskChanges = atLeastOne({
  status: WorkStatus.nullish().describe("Your own status. Sending one makes you an assignee."),
  active_form: Heading.nullish().describe("What you are doing now, such as `Running the tests`."),
  linked_native_id: Heading.nullish().describe("This task's id in your own tools."),
  comment: visible(Prose).nullish().describe("Goes into the task's history."),
  subject: visible(Heading).nullish(),
  detail: Prose.nullish(),
  state: TaskState.exclude(["superseded"]).nullish().describe("`active` brings back an archived task."),
}).meta({ examples: [{ status: "in_progress" }] });
export type TaskChanges = z.infer<typeof TaskChanges>;

export const GoalChanges = atLeastOne({ goal_title: Heading.nullish(), goal_summary: Prose.nullish() }).meta({
  examples: [{ goal_title: "Ship the release" }],
});
export type GoalChanges = z.infer<typeof GoalChanges>;
