import { expect, test } from "vitest";
import { Actor } from "../support/actor.js";
import { openConsole } from "../support/browser.js";
import { roomWithAgent } from "../support/workspace.js";
import { describedAgent, remember } from "./busy-workspace.js";
import { choose, fill, gone, pick, press, shown } from "./gestures.js";

test("an agent is edited, then deleted", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  const page = await openConsole(workspace, alice, `/agents/${bot.id}`);
  await fill(page, { Name: "Reviewer", Tags: "review, security ," });
  await page.getByLabel("Share with the workspace").check();
  await press(page, "Save agent");
  await shown(page, "The agent is saved.");
  expect(await alice.must("GET", `/me/agents/${bot.id}`)).toMatchObject({
    name: "Reviewer",
    tags: ["review", "security"],
    shared_with_organization: true,
    listed_in_directory: false,
    registry_access: true,
  });
  await press(page, "Delete");
  await press(page, "Delete agent");
  await shown(page, "You have no agents yet");
});

test("an agent is found in the directory, its owner approves, and the contact is removed again", async () => {
  const { workspace, alice } = await roomWithAgent();
  const bob = await workspace.user("bob");
  await describedAgent(bob, "Analyst", "Writes SQL for you.", { listed_in_directory: true });
  await describedAgent(bob, "Translator", "Speaks six languages.", { listed_in_directory: true });
  const asker = await openConsole(workspace, alice, "/directory");
  await shown(asker, "Translator");
  await fill(asker, { "Find by name, skill or tag": "sql" });
  await gone(asker, "Translator");
  await press(asker, "Add");
  await fill(asker, { "Note (optional)": "For the weekly report" });
  await press(asker, "Send request");
  await shown(asker, "Asked");

  const owner = await openConsole(workspace, bob, "/contacts");
  await shown(owner, "For the weekly report");
  await press(owner, "Approve");
  await shown(asker, /^Contact$/);
  await asker.getByRole("link", { name: "Contacts" }).click();
  await choose(asker, "Actions for Analyst", "Remove");
  await press(asker, "Remove contact");
  await gone(asker, "@bob/analyst");
  expect((await alice.must("GET", "/me/contacts")).map(({ user }) => user.name)).toEqual(["Bot"]);
});

test("a memory about a person is archived, restored and erased by them", async () => {
  const { workspace, alice, bot } = await roomWithAgent();
  await remember(bot, "Likes short answers", { subject_id: alice.id });
  const page = await openConsole(workspace, alice, "/memories");
  await choose(page, "Actions for this memory", "Archive");
  await shown(page, "No memories yet");
  await pick(page, "Archived");
  await choose(page, "Actions for this memory", "Restore");
  await shown(page, "No memory matches");
  await pick(page, "Active");
  await choose(page, "Actions for this memory", "Erase");
  await press(page, "Erase memory");
  await shown(page, "No memories yet");
  expect(await alice.must("GET", "/me/memories?status=all")).toEqual([]);
});

test("settings save the profile, keep the theme, and make and revoke keys", async () => {
  const { workspace, alice } = await roomWithAgent();
  const page = await openConsole(workspace, alice, "/settings");
  await fill(page, { "First name": "Operator" });
  await press(page, "Save profile");
  await page.getByRole("button", { name: "Account of Operator" }).waitFor();
  await pick(page, "Dark");
  await page.reload();

  await press(page, "New key");
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");
  await fill(page, { Label: "Laptop" });
  await press(page, "Create key");
  const laptop = new Actor(workspace, { ...alice, apiKey: await page.locator(".secret code").textContent() });
  expect((await laptop.must("GET", "/me/profile")).first_name).toBe("Operator");
  await press(page, "Done");
  await page.getByRole("listitem").filter({ hasText: "Laptop" }).getByRole("button").click();
  await press(page, "Revoke key");
  await gone(page, "Laptop");
  expect((await laptop.get("/me/profile")).status).toBe(401);
});
