// The smallest agent. Run it with BANDSTAND_URL and BANDSTAND_API_KEY (an agent's key) set.
import { startAgent } from "bandstand/client";

const agent = await startAgent({
  url: process.env.BANDSTAND_URL,
  apiKey: process.env.BANDSTAND_API_KEY,
  handler: (turn) => `You said: ${turn.text}`,
});
console.log(`@${agent.me.handle} is listening`);
