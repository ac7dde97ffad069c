import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withBuildLock } from "./build-lock.js";
import { copyOnnxruntime } from "./copy-onnxruntime.js";
import { copyWebBuild } from "./copy-web-build.js";
import { isLockfileInstalled, root } from "./manifest.js";
import { installLockfile, runNode } from "./run-step.js";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {string[]} inputs Files and folders whose contents decide the result.
 * @property {string} stamp Lies inside the step's output, so that deleting the output redoes the step.
 * @property {() => void} run
 */

const COMMON_INPUTS = ["package-lock.json", "prisma/schema.prisma", "tsconfig.json", "lib"];
const KERNELS = ["lib/word2vec/kernel", "lib/models/pixels/kernel"];

/** @type {Step[]} */
const NODE_STEPS = [
  {
    title: "Installing dependencies",
    inputs: ["package-lock.json"],
    stamp: "node_modules/.compoundlab-stamp",
    run: () => {
      if (!isLockfileInstalled()) installLockfile(root, "--include=dev");
    },
  },
  {
    title: "Copying onnxruntime",
    inputs: ["package-lock.json", "scripts/copy-onnxruntime.js"],
    stamp: "dist/node_modules/.stamp",
    run: copyOnnxruntime,
  },
  {
    title: "Generating the database client",
    inputs: ["package-lock.json", "prisma/schema.prisma"],
    stamp: "lib/platform/generated/.stamp",
    // Generating never runs the schema engine; naming any executable stops Prisma from downloading it.
    run: () =>
      runNode(["node_modules/prisma/build/index.js", "generate"], {
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      }),
  },
  {
    title: "Compiling the WebAssembly kernels",
    inputs: ["package-lock.json", ...KERNELS],
    stamp: "dist/kernel/.stamp",
    // Importing the compiler would bring AssemblyScript's global types into the whole project.
    run: () => {
      for (const folder of KERNELS)
        runNode(["node_modules/assemblyscript/bin/asc.js", "--config", `${folder}/asconfig.json`]);
    },
  },
  {
    title: "Building the command line and the worker",
    inputs: [...COMMON_INPUTS, "app/_access", "bench", "cli", "web", "workers", "scripts/bundle.js"],
    stamp: "dist/node/.stamp",
    run: () => runNode(["scripts/bundle.js"]),
  },
];

/** @type {Step} */
const WEB_STEP = {
  title: "Building the web app",
  inputs: [
    ...COMMON_INPUTS,
    "app",
    "components",
    "instrumentation-client.ts",
    "next.config.js",
    "postcss.config.js",
    "scripts/copy-web-build.js",
  ],
  stamp: "dist/web/.stamp",
  run: () => {
    runNode(["node_modules/next/dist/bin/next", "build"]);
    copyWebBuild();
  },
};

/** @param {{ web: boolean }} wanted */
export async function ensureBuilt({ web }) {
  const steps = web ? [...NODE_STEPS, WEB_STEP] : NODE_STEPS;
  if (steps.every(isCurrent)) return;
  await withBuildLock(join(root, ".bootstrap-lock"), () => {
    for (const step of steps) {
      if (isCurrent(step)) continue;
      console.error(`${step.title}…`);
      const hash = hashOf(step.inputs);
      rmSync(join(root, step.stamp), { force: true });
      step.run();
      writeFileSync(join(root, step.stamp), hash);
    }
  });
}

/** @param {Step} step */
function isCurrent(step) {
  const stamp = join(root, step.stamp);
  return existsSync(stamp) && readFileSync(stamp, "utf8") === hashOf(step.inputs);
}

/** @param {string[]} inputs */
function hashOf(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(sourceFiles))
    hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  return hash.digest("hex");
}

/** @type {(path: string) => string[]} */
function sourceFiles(path) {
  if (path.endsWith(".test.ts") || path.endsWith("generated")) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => sourceFiles(join(path, name)));
}
