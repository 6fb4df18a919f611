import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { Actor } from "./actor.js";
import { storageFlags, temporaryFolder } from "./storage.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = `${ROOT}dist/cli/main.js`;

const ownEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("BANDSTAND_")),
);

/** Starts a Node program, or the `program` that wraps it, which is killed when the test ends. */
export function startNode(args, { env = {}, input = "", cwd = ROOT, program = process.execPath } = {}) {
  // A program must neither use nor touch the logins of whoever runs the tests.
  const apart = { BANDSTAND_CONFIG_DIR: temporaryFolder() };
  const child = spawn(program, args, { env: { ...ownEnv, ...apart, ...env }, cwd });
  const changes = new EventEmitter();
  const running = {
    child,
    stdout: "",
    stderr: "",
    /** Resolves to the exit code, or null after a signal. */
    exited: once(child, "close").then(([code]) => code),
    /** Resolves to the match once either output has one. */
    async printed(pattern) {
      const ended = running.exited.then(() => "ended");
      for (let state = "running"; ; state = await Promise.race([once(changes, "output"), ended])) {
        const match = pattern.exec(running.stdout) ?? pattern.exec(running.stderr);
        if (match) return match;
        if (state === "ended")
          throw new Error(`It never printed ${pattern}:\n${running.stdout}${running.stderr}`);
      }
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return running.exited;
    },
  };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
      changes.emit("output");
    });
  }
  child.stdin.on("error", () => {}).end(input);
  onTestFinished(() => running.stop("SIGKILL"));
  return running;
}

/** Runs the built command to its end. */
export async function bandstand(args, options?) {
  const running = startNode([BIN, ...args], options);
  return { code: await running.exited, stdout: running.stdout, stderr: running.stderr };
}

/** Starts `bandstand serve` as a process of its own. A later `--port` among `flags` wins. */
export async function serve(storage, flags = [], env = {}) {
  const running = startNode([BIN, "serve", "--port", "0", ...storageFlags(storage), ...flags], { env });
  const [, url] = await running.printed(/listening on (\S+)\n/);
  const server = Object.assign(running, {
    url,
    async user(handle, ...more) {
      const { stdout, stderr } = await bandstand([
        "user",
        "add",
        handle,
        "--json",
        ...storageFlags(storage),
        ...more,
      ]);
      const { api_key, ...user } = JSON.parse(stdout || stderr);
      return new Actor(server, { ...user, apiKey: api_key });
    },
  });
  return server;
}
