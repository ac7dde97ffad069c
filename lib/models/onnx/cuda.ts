import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { log } from "@/lib/platform/log";
import { encodeModel, describeValue } from "./graph-format";
import { runtimeFolder } from "./runtime";

export const CUDA_PROVIDER = "libonnxruntime_providers_cuda.so";
/** The last is where WSL puts the driver. */
const DRIVER_FILES = ["/dev/nvidiactl", "/proc/driver/nvidia/version", "/usr/lib/wsl/lib/libcuda.so.1"];
const NVIDIA_LIBRARY = /^lib(cu|nv|nccl)/;
const TRIAL_TIMEOUT_MS = 120_000;

export type CudaState = { works: true } | { works: false; hasDriver: boolean; reason: string };

/** onnxruntime-node has a CUDA provider for no other platform. */
export const canHaveCuda = (): boolean => process.platform === "linux" && process.arch === "x64";

let cachedState: Promise<CudaState> | undefined;

/** Checked once a process. With no NVIDIA driver that costs a look at three paths, and loads nothing. */
export function getCudaState(): Promise<CudaState> {
  return (cachedState ??= checkCuda().then((state) => {
    if (!state.works && state.hasDriver) log.warn(`Models run on the CPU. ${state.reason}`);
    return state;
  }));
}

export async function hasCuda(): Promise<boolean> {
  return (await getCudaState()).works;
}

/** `folder` is where the provider should lie. */
export async function checkCuda(driverFiles = DRIVER_FILES, folder?: string): Promise<CudaState> {
  if (!canHaveCuda()) return { works: false, hasDriver: false, reason: "CUDA needs Linux on x64." };
  if (!driverFiles.some((path) => existsSync(path)))
    return { works: false, hasDriver: false, reason: "This machine has no NVIDIA driver." };
  const reason = await findObstacle(folder ?? runtimeFolder());
  return reason ? { works: false, hasDriver: true, reason } : { works: true };
}

async function findObstacle(folder: string): Promise<string | undefined> {
  if (!existsSync(join(folder, CUDA_PROVIDER)))
    return 'CUDA support is not installed. Run "compoundlab install-cuda".';
  const libraries = await nvidiaLibraries(folder);
  const missing = libraries.filter(({ isFound }) => !isFound).map(({ name }) => name);
  if (missing.length > 0)
    return `NVIDIA's ${missing.join(", ")} cannot be found. Install ${describeNeeds(libraries)}, or add their folders to LD_LIBRARY_PATH.`;
  const failure = await tryProvider("cuda");
  return failure && `A trial run on CUDA failed: ${failure}`;
}

/** Read from the provider itself, since the package's own notes lag behind the CUDA version that it is built for. */
export async function nvidiaLibraries(folder: string): Promise<{ name: string; isFound: boolean }[]> {
  const { stdout } = await run("ldd", [join(folder, CUDA_PROVIDER)]);
  return [...stdout.matchAll(/^\s*(\S+) => (.*)$/gm)]
    .map(([, name, place]) => ({ name: name!, isFound: place !== "not found" }))
    .filter(({ name }) => NVIDIA_LIBRARY.test(name));
}

/** cuDNN is loaded on demand, and so is not among the linked libraries. */
export function describeNeeds(libraries: { name: string }[]): string {
  const version = libraries.find(({ name }) => name.startsWith("libcudart.so."))?.name.split(".")[2];
  return `${version ? `CUDA ${version}` : "CUDA"} and cuDNN 9`;
}

const TRIAL = `
  const [, runtime, graph, provider] = process.argv;
  const { InferenceSession, Tensor } = require(runtime);
  const extra = { session: { disable_cpu_ep_fallback: provider === "cpu" ? "0" : "1" } };
  InferenceSession.create(Buffer.from(graph, "base64"), { executionProviders: [provider], extra })
    .then((session) => session.run({ x: new Tensor("float32", [3], [1, 1, 1, 1]) }))
    .then(({ y }) => { if (y.data[0] !== 81) throw new Error("its result was wrong"); })
    .catch((error) => { console.error(error.message); process.exitCode = 1; });`;

/**
 * Runs a convolution and a product, which need cuDNN and cuBLAS, and says what went wrong. It does so in
 * another process, because a mismatched driver can crash one, and CUDA holds GPU memory until its process ends.
 */
export async function tryProvider(provider: "cpu" | "cuda"): Promise<string | undefined> {
  const graph = encodeModel({
    name: "trial",
    input: [describeValue("x", "float32", [1, 1, 1, 1])],
    node: [
      { opType: "Conv", input: ["x", "x"], output: ["square"] },
      { opType: "MatMul", input: ["square", "square"], output: ["y"] },
    ],
    output: [describeValue("y", "float32")],
  });
  const runtime = join(runtimeFolder(), "../../../..");
  const { failure } = await run(process.execPath, [
    "-e",
    TRIAL,
    runtime,
    Buffer.from(graph).toString("base64"),
    provider,
  ]);
  return failure;
}

function run(program: string, args: string[]): Promise<{ stdout: string; failure?: string }> {
  const options = { timeout: TRIAL_TIMEOUT_MS, env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" } };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) => {
      const said = stripVTControlCharacters(stderr).replace(/\s+/g, " ").trim().slice(-400);
      resolve({ stdout, failure: error ? said || `it ended with ${error.signal ?? error.code}` : undefined });
    }),
  );
}
