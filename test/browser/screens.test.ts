import { expect, test } from "vitest";
import { expectAccessible, openConsole, openPage, PHONE } from "../support/browser.js";
import { busyWorkspace } from "./busy-workspace.js";
import { press, shown } from "./gestures.js";

const allLooks = [
  { name: "wide-light", colorScheme: "light" },
  { name: "phone-dark", colorScheme: "dark", ...PHONE },
  { name: "wide-dark", colorScheme: "dark" },
  { name: "phone-light", colorScheme: "light", ...PHONE },
];
/** The first two cover both sizes and both themes. */
const looks = process.env.SCREENSHOTS ? allLooks : allLooks.slice(0, 2);

const sidewaysOverflow = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .page, .dialog-body")]
      .map((box) => box.scrollWidth - box.clientWidth)
      .filter(Boolean),
  );

/** With SCREENSHOTS set to a folder, each screen is also saved there. */
test.for(looks)(
  "every screen passes axe and fits the window: $name",
  { timeout: 300_000 },
  async ({ name, ...options }) => {
    const { workspace, owner, coder } = await busyWorkspace();
    async function check(page, screen, text) {
      await shown(page, text);
      await page.locator(".skeleton").waitFor({ state: "detached" });
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${screen}.png` });
      expect(await sidewaysOverflow(page), screen).toEqual([]);
      await expectAccessible(page);
    }

    const stranger = await openPage(workspace, options);
    await stranger.goto("/#token=spent");
    await check(stranger, "sign-in", "This link has been used");

    const page = await openConsole(workspace, owner, "/", options);
    async function visit(path, text) {
      await page.evaluate((to) => history.pushState(null, "", to), path);
      await check(page, /\w+/.exec(path)[0] + (path.endsWith(coder.id) ? "-one" : ""), text);
    }
    async function openFromSidebar(button, screen, text) {
      await page.getByRole("navigation").getByRole("button", { name: button }).click();
      await check(page, screen, text);
      await page.keyboard.press("Escape");
    }

    await visit("/inbox", "Drop it");
    await visit("/agents", "3 of 4 online");
    await visit(`/agents/${coder.id}`, "Why it is");
    await visit("/contacts", "I can report on billing");
    await visit("/directory", "Asked");
    await visit("/memories", "Planner");
    await visit("/search?q=invoice", "fixtures");
    await visit("/settings", "Unnamed key");
    await visit("/nowhere", "There is no such page");
    await visit("/people", "design");
    await press(page, "Invite");
    await check(page, "invite", "Invite a person");
    await press(page, "Cancel");
    await visit("/welcome", "Put your first agent to work");
    await page.getByLabel("Name").fill("Tester");
    await page.getByLabel("What it does").fill("Runs the tests of each change.");
    await press(page, "Create agent");
    await check(page, "connect", "Waiting for Tester");

    if (options.isMobile) {
      await press(page, "Open navigation");
      await check(page, "navigation", "Billing migration");
    }
    await openFromSidebar("New room", "new-room", "Who is in it");
    await openFromSidebar("Import a room", "import", "Choose a file");
    await openFromSidebar("Search", "palette", "Go to");
  },
);
