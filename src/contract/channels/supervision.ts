import { defineChannels } from "../channel.js";

export const supervisionChannels = defineChannels({});
