import { defineChannels } from "../channel.js";

export const taskChannels = defineChannels({});
