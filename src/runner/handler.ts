import type { Handler } from "../client/index.js";
import { Admission, type Allowed } from "./admission.js";
import { Deadline } from "./deadline.js";
import type { Driver } from "./driver.js";
import { readOutputFiles, withFolders } from "./folders.js";
import { postResult } from "./reply.js";

export interface RunnerRules {
  allowed: Allowed;
  /** 0 is no limit. */
  timeoutSeconds: number;
  /** Hears how each turn ended, unless it failed. */
  log(line: string): void;
}

/** An agent's handler that has a program do each turn. */
export function programHandler(driver: Driver, { allowed, timeoutSeconds, log }: RunnerRules): Handler {
  const admission = new Admission(allowed);
  return async (turn) => {
    const admitted = await admission.admit(turn);
    const mention = `message ${turn.message.id} from ${turn.sender.name}`;
    if (!admitted) return log(`Refused ${mention}. See --allow.`);
    await withFolders(turn.attachments, async (folders) => {
      const deadline = new Deadline(timeoutSeconds, turn.signal);
      const job = { turn, ...admitted, folders, deadline };
      const { text, files = [] } = await driver.work(job).finally(() => deadline.end());
      await postResult(turn, text, [...files, ...(await readOutputFiles(folders.output))]);
    });
    log(`Finished ${mention}.`);
  };
}
