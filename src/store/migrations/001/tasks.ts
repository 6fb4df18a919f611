import type { Migration } from "../migration.js";

export const tasks: Migration = ({ text, int }) => [
  `create table tasks (
    id ${text} not null primary key,
    room_id ${text} not null,
    number ${int} not null,
    state ${text} not null,
    superseded_by_id ${text},
    created_by ${text} not null,
    inserted_at ${int} not null,
    updated_at ${int} not null,
    subject ${text} not null,
    detail ${text} not null,
    unique (room_id, number)
  )`,
  "create index tasks_by_state on tasks (room_id, state, number)",

  `create table task_assignments (
    task_id ${text} not null,
    actor_id ${text} not null,
    room_id ${text} not null,
    seq ${int} not null,
    assignee ${text} not null,
    status ${text} not null,
    active_form ${text} not null,
    linked_native_id ${text} not null,
    updated_at ${int} not null,
    primary key (task_id, actor_id)
  )`,
  "create index task_assignments_open on task_assignments (room_id, actor_id) where status <> 'completed'",

  `create table goals (
    room_id ${text} not null primary key,
    goal_title ${text},
    goal_summary ${text},
    created_by ${text} not null,
    updated_by ${text} not null,
    inserted_at ${int} not null,
    updated_at ${int} not null
  )`,

  `create table board_history (
    room_id ${text} not null,
    about_id ${text} not null,
    seq ${int} not null,
    event ${text} not null,
    actor ${text} not null,
    payload ${text} not null,
    primary key (room_id, about_id, seq)
  )`,
];
