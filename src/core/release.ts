import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const isBuilt = existsSync(new URL("../build.json", import.meta.url));

/** This program's version and, unless it runs from source, its build. */
export const release: { version: string; commit: string | null; built_at: string | null } = {
  version: require("../../package.json").version,
  ...(isBuilt ? require("../build.json") : { commit: null, built_at: null }),
};
