import { execFile } from "node:child_process";
import { totalmem } from "node:os";
import { promisify } from "node:util";
import { config } from "@/lib/platform/config";
import { log } from "@/lib/platform/log";

/** The remainder of the GPU's memory is for activations and key-value caches. */
const GPU_WEIGHTS_FRACTION = 2 / 3;
const DEFAULT_GPU_BYTES = 8e9;
const QUERY_TIMEOUT_MS = 30_000;

/** In bytes, within a container's limit. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** The bytes that the weights of all models on the CPU may take. */
export function memoryBudget(): number {
  const gigabytes = config().modelMemoryGigabytes;
  return gigabytes === undefined ? machineMemory() / 2 : gigabytes * 1e9;
}

let freeGpuBytes: Promise<number> | undefined;

/** Divides COMPOUNDLAB_GPU_MEMORY_GB, or the GPU memory that was free before this process loaded a model. */
export async function getGpuBudget(): Promise<{ weightBytes: number; workspaceBytes: number }> {
  const gigabytes = config().gpuMemoryGigabytes;
  const bytes = gigabytes === undefined ? await (freeGpuBytes ??= queryFreeGpuBytes()) : gigabytes * 1e9;
  return { weightBytes: bytes * GPU_WEIGHTS_FRACTION, workspaceBytes: bytes * (1 - GPU_WEIGHTS_FRACTION) };
}

async function queryFreeGpuBytes(): Promise<number> {
  // onnxruntime uses the first visible device, whereas nvidia-smi ignores CUDA_VISIBLE_DEVICES.
  const deviceId = process.env.CUDA_VISIBLE_DEVICES?.split(",")[0] || "0";
  const args = [`--id=${deviceId}`, "--query-gpu=memory.free", "--format=csv,noheader,nounits"];
  try {
    const { stdout } = await promisify(execFile)("nvidia-smi", args, { timeout: QUERY_TIMEOUT_MS });
    if (!/^\d+$/.test(stdout.trim())) throw new Error(`Expected memory.free in MiB, got "${stdout.trim()}".`);
    return Number(stdout) * 2 ** 20;
  } catch (err) {
    log.warn(
      { err },
      `nvidia-smi failed, so COMPOUNDLAB_GPU_MEMORY_GB defaults to ${DEFAULT_GPU_BYTES / 1e9}`,
    );
    return DEFAULT_GPU_BYTES;
  }
}
