// Installs and builds whatever is missing or stale, so that one command works in a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const modifiedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);
const filesUnder = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const isStale = (output, inputs) => inputs.some((input) => modifiedAt(input) > modifiedAt(output));

if (isStale("node_modules/.package-lock.json", ["package-lock.json"])) {
  // The `prepare` script builds as part of the install.
  execSync("npm ci --include=dev --no-audit --no-fund", { stdio: "inherit" });
} else if (isStale("dist/build.json", ["src", "console"].flatMap(filesUnder))) {
  execSync("npm run --silent build", { stdio: "inherit" });
}
