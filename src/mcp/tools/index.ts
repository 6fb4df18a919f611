import type { ActorType } from "../../contract/fields.js";
import type { Tool } from "../tool.js";
import { contactsTool } from "./contacts.js";
import { filesTool } from "./files.js";
import { memoriesAsAgent, memoriesAsPerson } from "./memories.js";
import { readRoom, sendAsAgent, sendAsPerson } from "./messages.js";
import { waitForReply } from "./replies.js";
import { roomTools } from "./rooms.js";
import { searchTool } from "./search.js";
import { supervisionTools } from "./supervision.js";
import { tasksTool } from "./tasks.js";
import { turnTools } from "./turns.js";

const shared = [readRoom, searchTool, ...roomTools, contactsTool, tasksTool, filesTool];

export const toolsFor: Record<ActorType, readonly Tool[]> = {
  Agent: [...turnTools, sendAsAgent, ...shared, memoriesAsAgent],
  User: [sendAsPerson, waitForReply, ...supervisionTools, ...shared, memoriesAsPerson],
};
