import { expect } from "vitest";

/** An open dialog makes the rest of the page inert, so a gesture goes to it. */
const inReach = (page) => page.locator("dialog[open], body:not(:has(dialog[open]))");

export const press = (page, name) => inReach(page).getByRole("button", { name, exact: true }).click();

export const shown = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

export const gone = (page, text) => page.getByText(text).first().waitFor({ state: "hidden" });

export const pick = (page, name) => page.getByRole("radio", { name, exact: true }).check();

export async function fill(page, valuesByLabel) {
  for (const [label, value] of Object.entries(valuesByLabel))
    await inReach(page).getByLabel(label, { exact: true }).fill(value);
}

export async function choose(page, menu, item, within = page) {
  await within.getByRole("button", { name: menu, exact: true }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

export const focusedIn = (page) => page.locator(":focus");
