import { execSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isStale } from "./is-stale.js";

const filesUnder = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

function currentCommit() {
  try {
    return execSync("git rev-parse HEAD", { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return null;
  }
}

/** YAML and zod are about 170 modules, which `bandstand apply` would otherwise load one by one. */
async function bundleTeamFileReader() {
  const { build } = await import("vite");
  await build({
    configFile: false,
    logLevel: "warn",
    ssr: { noExternal: true },
    build: {
      ssr: "dist/cli/team/team-file.js",
      outDir: "dist/cli/team",
      emptyOutDir: false,
      license: { fileName: "licenses.md" },
    },
  });
}

// `npx bandstand` in a clone runs `prepare`, and a rebuild would take the files from under a running server.
const inputs = ["package-lock.json", ...["src", "console"].flatMap(filesUnder)];
if (process.argv.includes("--if-stale") && !isStale("dist/build.json", inputs)) process.exit();

rmSync("dist", { recursive: true, force: true });
execSync("tsc", { stdio: "inherit" });
await bundleTeamFileReader();
execSync("vite build console", { stdio: "inherit" });
chmodSync("dist/cli/main.js", 0o755);
writeFileSync(
  "dist/build.json",
  JSON.stringify({ commit: currentCommit(), built_at: new Date().toISOString() }),
);
