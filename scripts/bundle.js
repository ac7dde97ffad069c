// Bundles every process but Next's. One file loads far faster than a tree of packages.
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { unbundledPackages } from "./manifest.js";

rmSync("dist/node", { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const options = {
  entryPoints: {
    cli: "cli/main.ts",
    compute: "workers/compute.ts",
    "image-resizer": "workers/image-resizer.ts",
    web: "web/main.ts",
    "before-next": "web/before-next.ts",
    "word2vec-thread": "workers/word2vec-thread.ts",
  },
  outdir: "dist/node",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  sourcemap: "linked",
  logLevel: "warning",
  // onnxruntime-node is copied whole, and pg only looks whether pg-native is there.
  external: [...unbundledPackages(), "onnxruntime-node", "pg-native"],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
};
await build(options);
// Apart, so that the package can leave out every file of theirs by name.
await build({ ...options, entryPoints: { bench: "bench/main.ts" }, chunkNames: "bench-[name]-[hash]" });
