import { defineChannels } from "../channel.js";

export const contactChannels = defineChannels({
  agent_contacts: { summary: "An agent's contacts and contact requests", scope: "agent", events: {} },
  user_contacts: { summary: "A person's contacts and contact requests", scope: "user", events: {} },
});
