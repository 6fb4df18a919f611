import { stripVTControlCharacters } from "node:util";
import { onAbort } from "../client/waiting.js";
import { limits } from "../contract/limits.js";
import { Child, type Program } from "./child.js";
import type { Driver, Job } from "./driver.js";

function environmentOf({ turn, sender, folders }: Job): NodeJS.ProcessEnv {
  return {
    BANDSTAND_AGENT: turn.me.handle,
    BANDSTAND_ROOM_ID: turn.roomId,
    BANDSTAND_MESSAGE_ID: turn.message.id,
    BANDSTAND_SENDER: sender ?? "",
    BANDSTAND_ATTEMPT: String(turn.attempt),
    BANDSTAND_INPUT_DIR: folders.input,
    BANDSTAND_OUTPUT_DIR: folders.output,
  };
}

/** Runs the program once for each mention, from standard input to standard output. */
export function plainDriver(program: Program): Driver {
  return {
    async work(job) {
      const { turn, deadline } = job;
      deadline.signal.throwIfAborted();
      const child = new Child({ ...program, env: { ...program.env, ...environmentOf(job) } });
      const { stdin, stdout } = child.process;
      const chunks: Buffer[] = [];
      let bytes = 0;
      let cause: string | undefined;
      function cutShort(why: string): void {
        if (cause === undefined) void child.stop();
        cause ??= why;
      }
      stdout.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes <= limits.file_bytes) chunks.push(chunk);
        else cutShort(`printed more than the limit of ${limits.file_bytes} bytes`);
      });
      // `read` and its like take a last line only if it has an end.
      stdin.end(turn.text.endsWith("\n") ? turn.text : `${turn.text}\n`);
      const stopListening = onAbort(deadline.signal, () => cutShort(deadline.overrun));
      const ending = await child.ended.finally(stopListening);
      cause ??= ending;
      if (cause) throw child.failure(cause);
      return { text: stripVTControlCharacters(new TextDecoder().decode(Buffer.concat(chunks))) };
    },
  };
}
