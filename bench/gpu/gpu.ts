import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Option } from "commander";
import { LabError } from "@/lib/errors";
import { modelRevision } from "@/lib/models/model-files";
import { getCudaState } from "@/lib/models/onnx/cuda";
import { releaseSessions } from "@/lib/models/onnx/session";
import type { Precision } from "@/lib/models/onnx/target";
import { GPU_PRECISIONS } from "@/lib/platform/config";
import { Random } from "@/lib/stats/random";
import type { Benchmark } from "../benchmark";
import { MODELS_HOME } from "../models-home";
import { runPython } from "../python";
import { WORDS } from "./inputs";
import { type Workload, WORKLOAD_FACTORIES } from "./workloads";

type Part = keyof typeof WORKLOAD_FACTORIES;

const PARTS = Object.keys(WORKLOAD_FACTORIES) as Part[];
const PYTHON_PACKAGES = ["torch", "torchvision", "transformers", "diffusers", "accelerate", "onnx"];
const REPEAT_COUNT = 3;

interface PeerResult {
  loadSeconds: number;
  secondsByBatchSize: Record<string, number>;
  difference: number;
  gpuName: string;
  versions: string;
}

interface PartResult {
  title: string;
  ourSeconds: number;
  peerSeconds: number;
  ratio: number;
  ourLoadSeconds: number;
  /** Our first run, which is not among those timed. */
  ourWarmUpSeconds: number;
  tolerance: number;
  peer: PeerResult;
}

async function timeCall<Result>(call: () => Promise<Result>): Promise<{ seconds: number; result: Result }> {
  const started = performance.now();
  const result = await call();
  return { seconds: (performance.now() - started) / 1000, result };
}

/** Returns the directory of the model for `part`, which is kept for later runs. */
async function makeModel(part: Part, precision: Precision, small: boolean): Promise<string> {
  // Only an exported graph has a precision of its own.
  const name = [
    part,
    ...(small ? ["small"] : []),
    ...(part === "sweep" && precision === "fp16" ? ["fp16"] : []),
  ].join("-");
  const modelDirectory = join(MODELS_HOME, "random-weights", name);
  if (existsSync(modelDirectory)) return modelDirectory;
  const directory = `${modelDirectory}.partial`;
  await rm(directory, { recursive: true, force: true });
  await mkdir(directory, { recursive: true });
  console.error(`Writing the ${part} model with random weights…`);
  await runPython("gpu/make_models.py", PYTHON_PACKAGES, {
    part,
    directory,
    precision,
    small,
    words: WORDS,
    device: "cuda",
  });
  await rename(directory, modelDirectory);
  return modelDirectory;
}

async function measurePart(
  part: Part,
  workload: Workload,
  directory: string,
  precision: Precision,
): Promise<PartResult> {
  console.error(`Timing ${workload.title} in ${precision}…`);
  // A directory's files are hashed only at its first use, so that is not part of loading.
  await modelRevision(directory, part === "sweep" ? "diffusion" : part);
  const { seconds: ourLoadSeconds, result: loaded } = await timeCall(() => workload.load(directory));
  if (loaded.model.device !== "cuda")
    throw new LabError(
      "unavailable",
      `The ${part} model fell back to the CPU. ${loaded.model.cpuFallbackReason}`,
    );
  const runs = [];
  for (let index = 0; index <= REPEAT_COUNT; index++) runs.push(await timeCall(() => loaded.run()));
  const [warmUp, ...timedRuns] = runs;
  const median = timedRuns.sort((a, b) => a.seconds - b.seconds)[Math.floor(REPEAT_COUNT / 2)]!;
  await releaseSessions();

  // Our sessions set this variable for fp32. The peer chooses its precision through PyTorch.
  delete process.env.NVIDIA_TF32_OVERRIDE;
  const job = { ...workload.peerJob, part, directory, precision, device: "cuda", repeatCount: REPEAT_COUNT };
  const peer = await runPython<PeerResult>("gpu/peer.py", PYTHON_PACKAGES, { ...job, ours: median.result() });
  const peerSeconds = Math.min(...Object.values(peer.secondsByBatchSize));
  return {
    title: workload.title,
    ourSeconds: median.seconds,
    peerSeconds,
    ratio: peerSeconds / median.seconds,
    ourLoadSeconds,
    ourWarmUpSeconds: warmUp!.seconds,
    tolerance: workload.tolerances[precision],
    peer,
  };
}

function formatTable(results: PartResult[]): string {
  const rows = results.map(({ title, ourSeconds, peerSeconds, ratio, ourLoadSeconds, peer }) => [
    title,
    ...[ourSeconds, peerSeconds, ratio, ourLoadSeconds, peer.loadSeconds].map((value) => value.toFixed(2)),
    peer.difference.toPrecision(2),
  ]);
  const header = [
    "Workload",
    "Ours (s)",
    "PyTorch (s)",
    "Ratio",
    "Our load (s)",
    "PyTorch load (s)",
    "Difference",
  ];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export const gpu: Benchmark = {
  summary: "encoders, generation and a sweep on an NVIDIA GPU, beside PyTorch",
  options: [
    new Option("--precision <precision>", "of both sides").choices(GPU_PRECISIONS).default("fp32"),
    new Option("--part <part>", "run only this workload").choices(PARTS),
  ],

  async run({ small, seed, defer, flags }) {
    const cuda = await getCudaState();
    if (!cuda.works)
      throw new LabError(
        "unavailable",
        `The gpu benchmark has not run, because it needs CUDA. ${cuda.reason}`,
      );
    const precision = flags.precision as Precision;
    process.env.COMPOUNDLAB_HOME = MODELS_HOME;
    process.env.COMPOUNDLAB_GPU_PRECISION = precision;
    const tempDirectory = await defer(mkdtemp(join(tmpdir(), "compoundlab-gpu-")), (path) =>
      rm(path, { recursive: true }),
    );

    const results: PartResult[] = [];
    for (const part of flags.part ? [flags.part as Part] : PARTS) {
      const workload = await WORKLOAD_FACTORIES[part]({ random: new Random(seed), small, tempDirectory });
      results.push(await measurePart(part, workload, await makeModel(part, precision, small), precision));
    }
    const ours = results.reduce((sum, { ourSeconds }) => sum + ourSeconds, 0);
    const peer = results.reduce((sum, { peerSeconds }) => sum + peerSeconds, 0);
    const { gpuName, versions } = results[0]!.peer;
    return {
      ours,
      peer,
      ratio: peer / ours,
      unit: "seconds",
      meaning: {
        ours: `Compound Lab in ${precision} on ${gpuName}`,
        peer: `${versions}, batched, in ${precision}`,
      },
      failures: results.flatMap(({ title, tolerance, peer: { difference } }) =>
        difference <= tolerance
          ? []
          : `${title}: the difference from PyTorch is ${difference}, above the tolerance of ${tolerance}.`,
      ),
      details: { gpuName, precision, parts: results },
      table: formatTable(results),
    };
  },
};
