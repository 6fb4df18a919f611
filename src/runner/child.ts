import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";

export interface Program {
  command: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
}

/** Leaves room for a sentence within the limit of a failed attempt's error. */
const STDERR_CHARACTERS = 3500;
const STOP_GRACE_MS = 5000;
/** How long a program's output may stay open after its exit, held by something that it started. */
const OUTPUT_GRACE_MS = 2000;

/** Reads lists of process groups, and kills those of the last list when its input ends. */
const REAPER =
  'while read -r line; do groups=$line; done; for id in $groups; do kill -s KILL -- "-$id"; done';

const groups = new Set<number>();
let reaper: Writable | undefined;

/** A killed runner cannot end its programs, and they would work beside their own reruns. */
function tellReaper(): void {
  if (!reaper) {
    const shell = spawn("/bin/sh", ["-c", REAPER], {
      detached: true,
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
    });
    shell.unref();
    reaper = (shell.stdin as Socket).unref().on("error", () => {});
  }
  reaper.write(`${[...groups].join(" ")}\n`);
}

/** A program in a process group of its own, so that what it starts ends with it. No shell is involved. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Resolves when it has ended: to nothing after exit code 0, or else to what became of it. */
  readonly ended: Promise<string | undefined>;
  #stderr = "";
  #hasEnded = false;

  constructor({ command, args, env }: Program) {
    // Starting the reaper takes a while, in which a program must not be running unwatched.
    tellReaper();
    const child = spawn(command, args, { env, detached: true });
    this.process = child;
    if (child.pid) groups.add(child.pid);
    tellReaper();
    // A program need not read its input.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_CHARACTERS);
    });
    this.ended = new Promise<string | undefined>((resolve) => {
      child.on("error", ({ message }) => resolve(`could not start (${message})`));
      child.on("exit", () => this.#killAfter(OUTPUT_GRACE_MS));
      child.on("close", (code, signal) => {
        resolve(signal ? `was ended by ${signal}` : code ? `exited with code ${code}` : undefined);
      });
    }).finally(() => {
      this.#hasEnded = true;
      groups.delete(child.pid as number);
      tellReaper();
    });
  }

  /** `what` completes "The program". The end of its standard error follows. */
  failure(what: string): Error {
    return new Error(`The program ${what}.\n${stripVTControlCharacters(this.#stderr)}`.trim());
  }

  /** Asks it to end, and then makes it. */
  async stop(): Promise<void> {
    if (this.#hasEnded) return;
    this.#signal("SIGTERM");
    this.#killAfter(STOP_GRACE_MS);
    await this.ended;
    this.#signal("SIGKILL");
  }

  #killAfter(ms: number): void {
    const timer = setTimeout(() => {
      this.#signal("SIGKILL");
      // After the event loop has read what the pipes still hold.
      setImmediate(() => {
        this.process.stdout.destroy();
        this.process.stderr.destroy();
      });
    }, ms);
    void this.ended.then(() => clearTimeout(timer));
  }

  #signal(signal: NodeJS.Signals): void {
    try {
      if (this.process.pid) process.kill(-this.process.pid, signal);
    } catch {
      // Nothing is left of the group.
    }
  }
}
