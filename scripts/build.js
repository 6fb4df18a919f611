import { execSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";

function currentCommit() {
  try {
    return execSync("git rev-parse HEAD", { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return null;
  }
}

rmSync("dist", { recursive: true, force: true });
execSync("tsc", { stdio: "inherit" });
execSync("vite build console", { stdio: "inherit" });
chmodSync("dist/cli/main.js", 0o755);
writeFileSync(
  "dist/build.json",
  JSON.stringify({ commit: currentCommit(), built_at: new Date().toISOString() }),
);
