import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/processes.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const partOf = (path) => /^(src\/[^/.]+|console)/.exec(path)?.[0];

/** What each part may import, as the architecture page's table says. */
const allowed = new Map(
  [...read("docs/architecture.md").matchAll(/^\| (`(?:src|console).*?) \|.*\| (.*) \|$/gm)].flatMap(
    ([, folders, imports]) =>
      [...folders.matchAll(/`(.*?)`/g)].map(([, folder]) => [partOf(folder), imports.split(", ")]),
  ),
);

function targetOf(file, specifier) {
  if (specifier.startsWith(".")) return relative(ROOT, join(ROOT, dirname(file), specifier));
  return specifier.replace("#contract", "src/contract").replace("bandstand/", "src/");
}

function importsOf(file) {
  const statements = read(file).matchAll(/\b(?:import|export)( type)?(?:[^;"]*? from | |\()"(.+?)"/g);
  return [...statements].map(([, isType, specifier]) => ({
    isType,
    part: partOf(targetOf(file, specifier)),
  }));
}

const sources = ["src", "console/src"]
  .flatMap((root) => readdirSync(join(ROOT, root), { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.tsx?$/.test(file));

test("imports point the way that the architecture page says", () => {
  const crossings = sources.flatMap((file) =>
    importsOf(file)
      .filter(({ part }) => part && part !== partOf(file))
      .map((found) => ({ file, ...found })),
  );
  const forbidden = crossings.filter(({ file, part, isType }) => {
    const name = part.replace("src/", "");
    const permits = ["anything", name, isType && `types from ${name}`];
    return !allowed.get(partOf(file))?.some((entry) => permits.includes(entry));
  });
  expect(crossings.length).toBeGreaterThan(100);
  expect(forbidden).toEqual([]);
});
