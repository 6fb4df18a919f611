// Installs and builds whatever is missing or stale, so that one command works in a fresh clone.
import { execSync } from "node:child_process";
import { isStale } from "./is-stale.js";

// An install ends with the `prepare` script too.
const needsInstall = isStale("node_modules/.package-lock.json", ["package-lock.json"]);
execSync(needsInstall ? "npm ci --include=dev --no-audit --no-fund" : "npm run --silent prepare", {
  stdio: "inherit",
});
