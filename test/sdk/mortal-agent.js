// An agent whose words differ in each run. With HANG set, a turn never gets past that point.
import { once } from "node:events";
import { startAgent } from "bandstand/client";

const { BANDSTAND_URL: url, BANDSTAND_API_KEY: apiKey, HANG } = process.env;

async function reach(point, { text }) {
  if (HANG !== point) return;
  const goOn = once(process, "SIGUSR2");
  console.log(`at ${point} of ${text}`);
  await goOn;
}

async function handler(turn) {
  if (turn.text === "poison") process.kill(process.pid, "SIGKILL");
  await reach("start", turn);
  await turn.reply(`${turn.text} first ${crypto.randomUUID()}`);
  await reach("middle", turn);
  await turn.reply(`${turn.text} second ${crypto.randomUUID()}`);
  await reach("end", turn);
}

await startAgent({ url, apiKey, handler });
console.log("listening");
