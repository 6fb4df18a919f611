import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { issueLink } from "../../src/core/identity/sign-in-links.js";
import { chromiumPath } from "./find-chromium.js";
import { openDirectly } from "./seed.js";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/**
 * A page in a browser profile of its own, which takes paths under `server.url`. `options` are Playwright's,
 * for the context. The test fails if the page throws, breaks its CSP or asks another origin for anything.
 */
export async function openPage(server, options = {}) {
  launched ??= chromium.launch({ executablePath: chromiumPath });
  const context = await (await launched).newContext({
    baseURL: server.url,
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    locale: "en-GB",
    timezoneId: "UTC",
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (line) => {
    if (/Content Security Policy|Trusted/.test(line.text())) faults.push(line.text());
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== server.url) faults.push(`It asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** The path of a one-time link, made in the store as `bandstand user link` makes it. */
export async function signInPath({ storage, clock = { now: Date.now } }, person) {
  const app = { clock, settings: { publicUrl: "" } };
  const engine = await openDirectly({ storage });
  let path = "";
  await engine.transact("exclusive", async (tx) => {
    path = (await issueLink(app, tx, { ...person, disabled_at: null }, null)).url;
    return [];
  });
  return path;
}

/** The console at `path`, signed in as `person`. `server` needs its `storage`, as a workspace has. */
export async function openConsole(server, person, path = "/", options = {}) {
  const page = await openPage(server, options);
  await page.goto(path + (await signInPath(server, person)).slice(1));
  await page.locator(".shell").waitFor();
  return page;
}

/** Fails on any serious or critical finding of axe. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
  expect(findings).toEqual([]);
}
