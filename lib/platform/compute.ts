import pTimeout from "p-timeout";
import workerpool from "workerpool";
import { type QueueName, QUEUES } from "@/lib/job-status";
import type { ComputeTasks } from "@/workers/compute";
import { packagePath } from "./config";
import { type OncePerProcess, oncePerProcess } from "./once-per-process";

const ANSWERS = "answers";

function createPool(maxWorkers: number): workerpool.Pool {
  return workerpool.pool(packagePath("dist", "node", "compute.js"), {
    workerType: "process",
    maxWorkers,
    forkOpts: { serialization: "advanced" },
  });
}

/** Each queue has one process, which keeps its models loaded. Pages and commands share two. */
const processes = (name: QueueName | typeof ANSWERS): OncePerProcess<workerpool.Pool> =>
  oncePerProcess(`compute ${name}`, () => createPool(name === ANSWERS ? 2 : 1));

/**
 * Runs a task in a child process. That keeps the caller's event loop free to answer annotators
 * or renew a job's lock, and a crash in native code fails only the task.
 */
export async function compute<Name extends keyof ComputeTasks>(
  name: Name,
  ...args: Parameters<ComputeTasks[Name]>
): Promise<Awaited<ReturnType<ComputeTasks[Name]>>> {
  return (await processes(ANSWERS).get().exec(name, args)) as Awaited<ReturnType<ComputeTasks[Name]>>;
}

/** Runs a rare task in a process of its own, which has exited by the time this settles. */
export async function computeOnce<Name extends keyof ComputeTasks>(
  signal: AbortSignal,
  name: Name,
  ...args: Parameters<ComputeTasks[Name]>
): Promise<Awaited<ReturnType<ComputeTasks[Name]>>> {
  const pool = createPool(1);
  try {
    const task = Promise.resolve(pool.exec(name, args));
    return (await pTimeout(task, { milliseconds: Infinity, signal })) as Awaited<
      ReturnType<ComputeTasks[Name]>
    >;
  } finally {
    await pool.terminate(true);
  }
}

/** Does a claimed job in its queue's process. Aborting ends that process, however busy it is. */
export async function computeJob(
  queue: QueueName,
  signal: AbortSignal,
  ...args: Parameters<ComputeTasks["executeJob"]>
): Promise<void> {
  const task = processes(queue).get().exec("executeJob", args);
  signal.addEventListener("abort", () => void task.cancel());
  // The process gets a second to answer before it is killed, which the caller need not wait for.
  await pTimeout(Promise.resolve(task), { milliseconds: Infinity, signal });
}

export async function closeComputePool(): Promise<void> {
  await Promise.all(
    ([ANSWERS, ...QUEUES] as const).map(async (name) => processes(name).take()?.terminate(true)),
  );
}
