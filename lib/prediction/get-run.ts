import { db } from "@/lib/platform/database";
import { resolveRun } from "./find-run";
import { listRuns, type RunInfo } from "./list-runs";
import { findRunDependants, NO_DEPENDANTS, type RunDependants } from "./run-dependants";

/** A run with what its deletion would affect. */
export async function getRun(
  datasetId: string,
  labelOrId: string,
): Promise<RunInfo & { dependants: RunDependants }> {
  const { id, label, isPendingVersion } = await resolveRun(db(), datasetId, labelOrId);
  const dependants = isPendingVersion ? NO_DEPENDANTS : await findRunDependants(db(), datasetId, label);
  return { ...(await listRuns({ id }))[0]!, dependants };
}
