// Installs the package outside the checkout, from `npm pack` and from a git URL (so, from the last commit).
// Each install must then run the main job, pass the test kit's example, and resolve its types.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

const root = fileURLToPath(new URL("../..", import.meta.url));
const require = createRequire(import.meta.url);
const folderOf = (name) => dirname(require.resolve(`${name}/package.json`));
const scratch = mkdtempSync(join(tmpdir(), "bandstand-package-"));
// `npm run` passes on settings that belong to the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(BANDSTAND_|npm_package_|npm_config_local_prefix)/.test(name),
  ),
);

async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

/**
 * better-sqlite3 takes minutes to compile, and would do so three times here. Its installer is offered the
 * checkout's binary as a prebuilt one; it compiles as usual if it needs another version.
 */
async function offerCompiledSqlite() {
  const { version } = require("better-sqlite3/package.json");
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run(
    folderOf("better-sqlite3"),
    "tar",
    "-czf",
    join(scratch, name),
    "build/Release/better_sqlite3.node",
  );
  env.npm_config_better_sqlite3_local_prebuilds = scratch;
}

async function check(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  for (const file of ["main-job.js", "types.ts"]) cpSync(new URL(file, import.meta.url), join(project, file));
  cpSync(join(root, "examples/agent-test.js"), join(project, "agent-test.js"));

  await run(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", await source);
  await run(project, process.execPath, "main-job.js");
  await run(project, process.execPath, "--test", "agent-test.js");
  const tsc = [
    join(folderOf("typescript"), "bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "types.ts",
  ];
  await run(
    project,
    process.execPath,
    ...tsc,
    "--types",
    "node",
    "--typeRoots",
    dirname(folderOf("@types/node")),
  );
  console.log(`The ${name} install runs the main job and the test kit, and its types resolve.`);
}

async function pack() {
  const printed = await run(root, "npm", "pack", "--silent", "--pack-destination", scratch);
  return join(scratch, printed.split("\n").at(-1));
}

try {
  await offerCompiledSqlite();
  const gitUrl = `git+${pathToFileURL(root).href.replace(/\/$/, "")}#${await run(root, "git", "rev-parse", "HEAD")}`;
  for (const { reason } of await Promise.allSettled([check("tarball", pack()), check("git", gitUrl)])) {
    if (!reason) continue;
    console.error(reason.message);
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
