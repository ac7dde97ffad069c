import { expect, test } from "vitest";
import { hasCuda } from "@/lib/models/onnx/cuda";
import { gpu } from "./gpu";

test.skipIf(await hasCuda())("without CUDA the benchmark says that it has not run, and why", async () => {
  await expect(gpu.run({ flags: { precision: "fp32" } })).rejects.toThrow(
    /has not run, because it needs CUDA\. \w+/,
  );
});
