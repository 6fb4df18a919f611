import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { compression, defineAlgorithm } from "vite-plugin-compression2";

// Brotli's top quality takes ten times as long, for a tenth less.
const brotli = defineAlgorithm("brotliCompress", { params: { [constants.BROTLI_PARAM_QUALITY]: 7 } });

/** Vite collects the licences of scripts only. */
const fontLicences: Plugin = {
  name: "font-licences",
  generateBundle() {
    for (const font of ["inter", "jetbrains-mono"]) {
      const path = createRequire(import.meta.url).resolve(`@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: "asset", fileName: `license-${font}.txt`, source: readFileSync(path) });
    }
  },
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [fontLicences, compression({ algorithms: ["gzip", brotli] })],
  resolve: { tsconfigPaths: true },
  logLevel: "warn",
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    target: ["chrome123", "firefox121", "safari17.5"],
    // The Content-Security-Policy refuses `data:` URLs.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
