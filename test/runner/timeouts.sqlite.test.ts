import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { AcpDriver } from "../../src/runner/acp/acp-driver.js";
import { Deadline } from "../../src/runner/deadline.js";
import { plainDriver } from "../../src/runner/plain.js";
import { gate } from "../sdk/scene.js";
import { temporaryFolder } from "../support/storage.js";
import { pidsIn } from "./scene.js";

const LIMIT_SECONDS = 3600;
const OVERRUN = "The program did not finish within the limit of 3600 seconds.";
const passLimit = () => vi.advanceTimersByTime(LIMIT_SECONDS * 1000);

/** The programs are real. The limit is on timers that only the test moves, so a slow machine cannot reach it. */
function jobOf(text, members = {}) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const turn = {
    text,
    roomId: "room",
    me: {},
    message: { metadata: {} },
    participants: async () => [],
    event: async () => {},
    setActivity() {},
    ...members,
  };
  const deadline = new Deadline(LIMIT_SECONDS, new AbortController().signal);
  return { turn, deadline, folders: { attachments: [] } };
}

test("a timeout ends a program, and the failure has the end of its standard error", async () => {
  const env = { PATH: process.env.PATH, PIDS: join(temporaryFolder(), "pids") };
  const args = ["-c", 'echo waiting >&2; echo $$ >"$PIDS"; exec sleep 100'];
  const working = plainDriver({ command: "sh", args, env }).work(jobOf("go"));
  await pidsIn(env.PIDS);
  passLimit();
  await expect(working).rejects.toThrow(`${OVERRUN}\nwaiting`);
});

test("a timeout cancels an ACP prompt, but does not count the wait for the owner", async () => {
  const program = {
    command: process.execPath,
    args: ["test/runner/acp-agent.js"],
    env: { STATE: temporaryFolder() },
  };
  const driver = new AcpDriver(program, new Map(), { name: "tests", version: "1" });
  onTestFinished(() => driver.close());
  async function ask() {
    passLimit();
    return { choice: "yes" };
  }
  expect((await driver.work(jobOf("permit", { ask }))).text).toBe("once");

  const started = gate();
  const working = driver.work(jobOf("wait", { event: async () => started.open() }));
  await started;
  passLimit();
  await expect(working).rejects.toThrow(OVERRUN);
  expect((await driver.work(jobOf("next"))).text).toBe("So far: permit wait (cancelled) next");
});
