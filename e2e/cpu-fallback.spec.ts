import { join } from "node:path";
import { canHaveCuda, hasCuda } from "../lib/models/onnx/cuda";
import { packagePath } from "../lib/platform/config";
import { writeTinyEncoder } from "../test-support/models/tiny-encoders";
import { expect, test } from "./support/fixtures";

const fakeDriver = join(packagePath("test-support", "models"), "fake-nvidia-driver.cjs");
test.use({ labSettings: { NODE_OPTIONS: `--require ${JSON.stringify(fakeDriver)}` } });

test("the Jobs page says that a model fell back to the CPU, and why", async ({
  admin,
  lab,
  importDataset,
}) => {
  test.skip(!canHaveCuda() || (await hasCuda()), "needs Linux on x64 without working CUDA");
  const dataset = await importDataset(["pear tart"]);
  const model = writeTinyEncoder(join(lab.folder, "tiny-bert"), "bert");
  await lab.cli(
    "predict",
    "contextual",
    "--dataset",
    dataset.name,
    "--model",
    model,
    "--sentences",
    "carrier",
  );

  await admin.goto("/jobs");
  const job = admin.getByRole("listitem", { name: /contextual/ });
  await job.getByText("CPU fallback", { exact: true }).click();
  await expect(job.getByRole("group", { name: "Log" })).toContainText(
    "CPU fallback: tiny-bert. CUDA support is not installed.",
  );
});
