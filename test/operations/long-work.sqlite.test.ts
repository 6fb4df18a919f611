import { expect, onTestFinished, test } from "vitest";
import { openApp, silentLog } from "../../src/core/app.js";
import { systemClock } from "../../src/core/clock.js";
import { inTurn } from "../../src/core/long-work.js";
import { defaultSettings } from "../../src/core/settings.js";
import { temporaryFolder } from "../support/storage.js";

test("chunks of long work share no commit, and a stream of writes gets its own between two", async () => {
  const app = await openApp({ ...defaultSettings, dataDir: temporaryFolder() }, systemClock, silentLog);
  onTestFinished(() => app.close());
  let history = "";
  app.queue.onCommit = () => {
    history += "|";
  };
  const write = (letter) =>
    app.queue.write(async () => {
      history += letter;
    });
  async function repeat(count, step) {
    for (let done = 0; done < count; done++) await step();
  }

  await Promise.all([
    repeat(3, () => inTurn(app, () => write("L"))),
    repeat(3, () => inTurn(app, () => write("L"))),
    repeat(30, () => write("s")),
  ]);

  expect(history.match(/L/g)).toHaveLength(6);
  expect(history).not.toMatch(/Ls?\|?s?L/);
});
