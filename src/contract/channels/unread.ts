import { defineChannels } from "../channel.js";

export const unreadChannels = defineChannels({});
