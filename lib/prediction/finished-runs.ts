import { groupBy } from "@/lib/group-by";
import { db, type Prisma, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import { PICK_SCORES, type PickScore } from "./methods/denoising-by-picks";
import { getFit, getFittedOn, IMPORTED_METHOD, type Provenance, readProvenance } from "./provenance";

export interface FinishedRun {
  id: string;
  label: string;
  method: string;
  parameters: Record<string, unknown>;
  provenance: Provenance;
  isHidden: boolean;
}

/** The current version of each run, by label. Hidden runs are included. */
export function listFinishedRuns(datasetId: string): Promise<FinishedRun[]> {
  return findRuns(db(), { datasetId, isCurrent: true });
}

export async function findRuns(tx: Transaction, where: Prisma.RunWhereInput): Promise<FinishedRun[]> {
  const runs = await tx.run.findMany({
    where,
    select: { id: true, label: true, method: true, parameters: true, provenance: true, isHidden: true },
    orderBy: { label: "asc" },
  });
  return runs.map(({ parameters, provenance, ...run }) => ({
    ...run,
    parameters: parameters as FinishedRun["parameters"],
    provenance: readProvenance(provenance),
  }));
}

/** Whose picks a run's scores are, if anyone's. A table of predictions keeps only the default label. */
export function picksBehind({ label, method, parameters }: Omit<FinishedRun, "id">): PickScore | undefined {
  return PICK_SCORES.find(
    (score) =>
      parameters.score === score || (method === IMPORTED_METHOD && label.startsWith(`denoising-${score}`)),
  );
}

/** A run that is built on `sources` is fitted on what they were, and has their caveats after its own. */
export function inheritProvenance(sources: FinishedRun[], own: Provenance): Provenance {
  const fits = new Set(sources.flatMap((run) => getFittedOn(run) ?? []));
  const caveats = [...groupBy(sources, ({ provenance }) => provenance.caveat ?? "")]
    .filter(([caveat]) => caveat !== "" && caveat !== own.caveat)
    .map(([caveat, runs]) => `From ${runs.map(({ label }) => quoted(label)).join(", ")}: ${caveat}`);
  const fittedOn = own.fittedOn ?? ([...fits].join("; ") || undefined);
  return {
    ...own,
    fittedOn,
    fit: fittedOn === undefined && sources.some((run) => getFit(run) === "unknown") ? "unknown" : undefined,
    caveat: [own.caveat, ...caveats].filter(Boolean).join(" ") || undefined,
  };
}
