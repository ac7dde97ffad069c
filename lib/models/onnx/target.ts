import type { Config } from "@/lib/platform/config";

export type Precision = Config["gpuPrecision"];

/** The execution provider and the arithmetic that a model's graphs are built for. */
export interface ExecutionTarget {
  device: "cpu" | "cuda";
  precision: Precision;
}

export const CPU_TARGET: ExecutionTarget = { device: "cpu", precision: "fp32" };
