// A GPU encodes images several times as fast as one core resizes them. The workers are processes, because threads
// would share libuv's four threads for decoding.
import { availableParallelism } from "node:os";
import workerpool from "workerpool";
import { inBatches } from "@/lib/in-batches";
import { packagePath } from "@/lib/platform/config";
import type { Outcome, Picture } from "../back-ends";
import type { Pixels } from "./resample";
import type { ResizeOptions } from "./resize-image";

const MAX_WORKER_COUNT = 12;
/** No task is dispatched while a model blocks the event loop, so a task should last about as long as a run. */
const IMAGES_PER_TASK = 4;
const IDLE_TIMEOUT_MS = 5000;

let pool: workerpool.Pool | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let pendingTaskCount = 0;

/** `resizeImage` for each image, in worker processes that exit after `IDLE_TIMEOUT_MS` without a task. */
export function resizeImagesInPool(images: Picture[], options: ResizeOptions): Promise<Outcome<Pixels>>[] {
  return inBatches(images, IMAGES_PER_TASK).flatMap((batch) => {
    const results = runTask(batch, options);
    return batch.map(async (_, index) => (await results)[index]!);
  });
}

async function runTask(images: Picture[], options: ResizeOptions): Promise<Outcome<Pixels>[]> {
  clearTimeout(idleTimer);
  pool ??= workerpool.pool(packagePath("dist", "node", "image-resizer.js"), {
    workerType: "process",
    maxWorkers: Math.min(MAX_WORKER_COUNT, availableParallelism()),
    forkOpts: { serialization: "advanced" },
  });
  pendingTaskCount++;
  try {
    return (await pool.exec("resizeImages", [images, options])) as Outcome<Pixels>[];
  } finally {
    if (--pendingTaskCount === 0) idleTimer = setTimeout(terminatePool, IDLE_TIMEOUT_MS);
  }
}

function terminatePool(): void {
  void pool?.terminate();
  pool = undefined;
}
