import { defineChannels, toEveryone } from "../channel.js";
import { Board, Task } from "../tasks.js";

export const taskChannels = defineChannels({
  room_tasks: {
    summary: "A room's task board and goal",
    scope: "room",
    events: {
      task_created: toEveryone("A task was added", Task),
      task_updated: toEveryone("A task changed, or got a comment", Task),
      board_updated: toEveryone("The goal was set or changed", Board),
    },
  },
});
