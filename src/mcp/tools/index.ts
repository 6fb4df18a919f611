import type { ActorType } from "../../contract/fields.js";
import type { Tool } from "../tool.js";
import { readRoom, sendAsAgent, sendAsPerson } from "./messages.js";
import { waitForReply } from "./replies.js";
import { roomTools } from "./rooms.js";
import { turnTools } from "./turns.js";

const shared = [readRoom, ...roomTools];

export const toolsFor: Record<ActorType, readonly Tool[]> = {
  Agent: [...turnTools, sendAsAgent, ...shared],
  User: [sendAsPerson, waitForReply, ...shared],
};
