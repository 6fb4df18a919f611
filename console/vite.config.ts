import { constants } from "node:zlib";
import { defineConfig } from "vite";
import { compression, defineAlgorithm } from "vite-plugin-compression2";

// Brotli's top quality takes ten times as long, for a tenth less.
const brotli = defineAlgorithm("brotliCompress", { params: { [constants.BROTLI_PARAM_QUALITY]: 7 } });

export default defineConfig({
  root: import.meta.dirname,
  plugins: [compression({ algorithms: ["gzip", brotli] })],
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
