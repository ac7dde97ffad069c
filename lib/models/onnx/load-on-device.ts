import { isLabError } from "@/lib/errors";
import { config } from "@/lib/platform/config";
import { log } from "@/lib/platform/log";
import type { LoadedModel } from "../back-ends";
import type { ModelFiles } from "../model-files";
import { getCudaState } from "./cuda";
import { CPU_TARGET, type ExecutionTarget, type Precision } from "./target";

/**
 * Calls `load` for CUDA if this process can use it, and otherwise for the CPU. All graphs of a model share one
 * device. On a machine with an NVIDIA driver, a model on the CPU has a `cpuFallbackReason`.
 */
export async function loadOnBestDevice<Methods extends object>(
  files: ModelFiles,
  load: (target: ExecutionTarget) => Promise<Methods>,
): Promise<Methods & Omit<LoadedModel, "batchSize">> {
  const loadOn = async (target: ExecutionTarget): Promise<Methods & Omit<LoadedModel, "batchSize">> => ({
    ...(await load(target)),
    revision: qualifyRevision(files.revision, target),
    device: target.device,
  });
  const cuda = await getCudaState();
  let cpuFallbackReason = !cuda.works && cuda.hasDriver ? cuda.reason : undefined;
  if (cuda.works) {
    try {
      return await loadOn({ device: "cuda", precision: getGpuPrecision(files) });
    } catch (error) {
      // Invalid model files would fail on the CPU too.
      if (!isLabError(error) || error.code !== "unavailable") throw error;
      log.warn({ err: error }, "Loading the model on CUDA failed. Falling back to the CPU");
      cpuFallbackReason = error.message;
    }
  }
  return { ...(await loadOn(CPU_TARGET)), cpuFallbackReason };
}

/** An exported graph keeps its own element types, so for it `fp16` only permits TF32 in fp32 operators. */
function getGpuPrecision({ paths }: ModelFiles): Precision {
  const { gpuPrecision } = config();
  return gpuPrecision === "fp16" && paths.some((path) => path.endsWith(".onnx")) ? "tf32" : gpuPrecision;
}

/** Reduced precision changes results, so it is part of the revision, and thereby of cache keys and provenance. */
function qualifyRevision(revision: string, { precision }: ExecutionTarget): string {
  return precision === "fp32" ? revision : `${revision}+${precision}`;
}
