import { expect, test } from "vitest";
import { serve } from "../support/processes.js";
import { temporaryStorage } from "../support/storage.js";
import { shellOf } from "./shell.js";

test("a value that cannot work is refused by its flag's name", async () => {
  const { refusal } = shellOf();
  const { port } = new URL((await serve(await temporaryStorage())).url);
  expect(await refusal("serve --port 1.5")).toMatch(/--port.*whole number/);
  expect(await refusal("serve --port 0 --cors-origins app.example.com")).toContain("https://app.example.com");
  expect(await refusal(`serve --port ${port}`)).toMatch(new RegExp(`:${port}\\. .* --port`));
  expect(await refusal(`serve --port 0 --metrics-port ${port}`)).toMatch(
    new RegExp(`:${port}\\. .* --metrics-port`),
  );
});

test("an origin works as it is copied from an address bar", async () => {
  const { url } = await serve(await temporaryStorage(), ["--cors-origins", "https://App.example.com/"]);
  const origin = "https://app.example.com";
  const { headers } = await fetch(`${url}/health`, { headers: { origin } });
  expect(headers.get("access-control-allow-origin")).toBe(origin);
});
