import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../sdk/scene.js";
import { temporaryFolder } from "../support/storage.js";
import { roomWithRunner, shell, startRunner } from "./scene.js";

const byFirstWord = (cases) => shell(`read -r word rest; case $word in ${cases} esac`);

test("the mention is standard input and the reply is standard output, and no shell reads either", async () => {
  const marker = join(temporaryFolder(), "marker");
  const { answer } = await roomWithRunner(shell('printf "%s args: " "$#"; cat'));
  const text = `$(touch ${marker}); \`touch ${marker}\` "naïve" 日本語\n  --second line`;
  expect((await answer(text)).text).toBe(`@alice 0 args: ${text}`);
  expect(existsSync(marker)).toBe(false);
  const large = "é".repeat(99_000);
  expect((await answer(large)).text).toBe(`@alice 0 args: ${large}`);
});

test("empty output is no reply, colours are dropped, and input need not be read", async () => {
  const { alice, bot, room, seen, answer } = await roomWithRunner(
    byFirstWord(String.raw`quiet) echo;; *) printf '\033[31mred\033[0m\n';; `),
  );
  await seen.reached(await alice.say(room, "quiet", bot), bot, "processed");
  expect((await answer(`loud\n${"語".repeat(99_000)}`)).text).toBe("@alice red");
});

test("a non-zero exit or a signal fails the mention with the end of standard error", async () => {
  const { failure, seen, bot, runner } = await roomWithRunner(
    byFirstWord("exit) echo half; seq 5000 >&2; exit 3;; signal) kill -9 $$;;"),
  );
  expect(await failure("exit")).toMatch(/^The program exited with code 3\.\n[\d\n]{3000,}\n4999\n5000$/);
  expect(await failure("signal")).toBe("The program was ended by SIGKILL.");
  expect(await seen.rowsFrom(bot)).toEqual([]);
  expect(runner.stderr).toContain("exited with code 3");
});

test("a timeout fails the mention", async () => {
  const { failure } = await roomWithRunner(["--timeout", "1", "sleep", "100"]);
  expect(await failure("go")).toBe("The program did not finish within the limit of 1 second.");
});

test("output too long for a message goes as a file, and endless output fails", async () => {
  const { answer, failure, download } = await roomWithRunner(
    byFirstWord("long) seq 100000;; endless) yes;;"),
  );
  const { text, attachments } = await answer("long");
  expect(text).toMatch(/^@alice 1\n2\n[\s\S]*All of it is in output\.txt\.\]$/);
  expect((await download(attachments[0])).split("\n")).toHaveLength(100_001);
  expect(await failure("endless")).toMatch(/^The program printed more than the limit of 26214400 bytes/);
});

test("a background process that keeps the output open does not hold the reply", async () => {
  const { answer } = await roomWithRunner(shell("sleep 100 & echo started"));
  expect((await answer("go")).text).toBe("@alice started");
});

test("attachments come in under safe names, go out again, and leave no folder behind", async () => {
  const { answer, download, runner } = await roomWithRunner(
    shell('cp "$BANDSTAND_INPUT_DIR"/* "$BANDSTAND_OUTPUT_DIR"'),
  );
  const names = ["a.txt", "A.txt", "-rf", ".env", `${"語".repeat(200)}.txt`, "empty"];
  const { text, attachments } = await answer(
    "copy",
    names.map((name) => [name, Buffer.from(name === "empty" ? "" : name)]),
  );
  expect(text).toBe("@alice 6 files are attached.");
  const files = await Promise.all(attachments.map(async (file) => [file.name, await download(file)]));
  expect(Object.fromEntries(files)).toEqual({
    "a.txt": "a.txt",
    "2-A.txt": "A.txt",
    _rf: "-rf",
    _env: ".env",
    [`${"語".repeat(63)}.txt`]: names[4],
    empty: "",
  });
  await eventually(() => readdirSync(runner.temporary)).toEqual([]);
});

test("output files that cannot be attached fail the mention with the cause", async () => {
  const { failure } = await roomWithRunner(
    shell(`cd "$BANDSTAND_OUTPUT_DIR"; read -r word; case $word in
      link) ln -s "$BANDSTAND_INPUT_DIR" link;; many) touch $(seq 11);; large) head -c 26214401 /dev/zero >large;; esac`),
  );
  expect(await failure("link")).toContain("link is a folder or a link");
  expect(await failure("many")).toContain("11 files, and the limit is 10");
  expect(await failure("large")).toContain("large is larger than the limit");
});

test("a handle in the output hands work on, and the result goes back to whoever asked", async () => {
  const { alice, bot, room, seen, answer } = await roomWithRunner(
    byFirstWord('plan) echo "@alice/worker build $rest";; *) echo "Done: $word $rest";;'),
  );
  const worker = await alice.agent("Worker");
  await alice.add(room, worker);
  await startRunner(worker, ["--", "tr", "a-z", "A-Z"]);
  expect((await answer("plan a shed")).text).toBe("@alice @alice/worker build a shed");
  expect((await seen.said(worker)).text).toBe("@alice/bot BUILD A SHED");
  const last = await seen.said(bot);
  expect(last.text).toBe("@alice Done: BUILD A SHED");
  expect(last.metadata.mentions.map(({ id }) => id)).toEqual([alice.id]);
});

test("the example counts the words of a mention and its files", async () => {
  const { answer, download } = await roomWithRunner(["examples/word-count.sh"]);
  expect(await answer("one two")).toMatchObject({
    text: "@alice Your message has 2 words.",
    attachments: [],
  });
  const { attachments } = await answer("these", [["my notes.txt", Buffer.from("a b c")]]);
  expect(await download(attachments[0])).toBe("3\tmy notes.txt\n");
});
