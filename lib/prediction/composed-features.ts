// Why a compound got its phrase score: the features of its own vector beside those of the composed one.
import { db, type Transaction } from "@/lib/platform/database";
import { insertRows } from "@/lib/platform/insert-rows";
import type { FeatureComparison } from "@/lib/semantics/apt/compare-features";
import type { Operation } from "@/lib/semantics/apt/compose";
import type { ScoredPhrase } from "@/lib/semantics/apt/score-phrases";
import { aptParameters } from "./methods/apt/parameters";

export interface ComposedFeatures {
  label: string;
  /** Every run that could be shown. */
  labels: string[];
  score: number | null;
  /** Null unless the merge is a union. */
  headWeight: number | null;
  offsetWeight: number;
  features: FeatureComparison;
}

export function storeComposedFeatures(
  tx: Transaction,
  runId: string,
  byCompound: ReadonlyMap<number, ScoredPhrase>,
  merge: Operation["merge"],
): Promise<void> {
  const rows = [...byCompound].map(([compoundId, { weights, features }]) => ({
    ...{ runId, compoundId, features },
    headWeight: merge === "union" ? weights.h : null,
    offsetWeight: weights.q,
  }));
  return insertRows(tx, "ComposedFeatures", rows);
}

/** Those of the run with this label, or else the newest with the default settings, or else the newest. */
export async function loadComposedFeatures(
  compoundId: number,
  label: string | undefined,
): Promise<ComposedFeatures | null> {
  const runs = await db().run.findMany({
    where: { isCurrent: true, isHidden: false, features: { some: { compoundId } } },
    select: { id: true, label: true, parameters: true },
    orderBy: { finishedAt: "desc" },
  });
  const run = runs.find((one) => one.label === label) ?? runs.find(isDefaultCell) ?? runs[0];
  if (!run) return null;
  const where = { runId: run.id, compoundId };
  const [{ headWeight, offsetWeight, features }, prediction] = await Promise.all([
    db().composedFeatures.findFirstOrThrow({ where }),
    db().prediction.findFirst({ where: { ...where, aspect: "phrase" } }),
  ]);
  return {
    ...{ label: run.label, headWeight, offsetWeight },
    labels: runs.map((one) => one.label).sort(),
    score: prediction?.score ?? null,
    features: features as FeatureComparison,
  };
}

function isDefaultCell({ parameters }: { parameters: unknown }): boolean {
  const given = parameters as Record<string, unknown>;
  return Object.entries(aptParameters.parse({})).every(([name, value]) => given[name] === value);
}
