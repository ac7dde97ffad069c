import { describeOption } from "@/lib/option-names";
import { currentRunId } from "./find-run";

/** A fusion's defaults suit only some datasets, so the refusal says how to choose. */
export async function requireFusedRuns(
  datasetId: string,
  runs: { text: string; image: string },
): Promise<void> {
  for (const side of ["text", "image"] as const)
    await currentRunId(datasetId, runs[side], `the ${side} run (${describeOption(side)})`);
}
