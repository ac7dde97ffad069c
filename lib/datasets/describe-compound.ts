import { LabError } from "@/lib/errors";
import { db, type Transaction } from "@/lib/platform/database";
import type { Compound, Correction, Term } from "@/lib/platform/generated/client";
import { describeCaveat, readProvenance } from "@/lib/prediction/provenance";
import { categoryOf } from "@/lib/semantics/concreteness";
import type { Category, CompoundAspect } from "@/lib/semantics/vocabulary";
import { loadTerms, type TermProfile } from "./load-terms";
import type { Ranked } from "./look-up-gold";
import { listRemarks, type Remark } from "./remarks";

export type StoredCompound = Compound & Record<"term" | "modifier" | "head", Term>;

export interface RankedPrediction extends Ranked {
  method: string;
  caveat: string | null;
  aspect: CompoundAspect;
  score: number;
}

export interface CompoundProfile {
  id: number;
  whole: TermProfile;
  modifier: TermProfile;
  head: TermProfile;
  /** As imported or corrected. */
  statedCategory: Category | null;
  category: Category | null;
  frequency: number | null;
  example: string | null;
  familySize: number;
  predictions: RankedPrediction[];
  remarks: Remark[];
  corrections: Correction[];
}

export async function getCompound(
  datasetId: string,
  id: number,
  tx: Transaction = db(),
): Promise<StoredCompound> {
  const compound = await tx.compound.findFirst({ where: { id, datasetId } });
  if (!compound) throw new LabError("not-found", "This dataset has no such compound.");
  const { termId, modifierId, headId } = compound;
  // Not `include`, whose queries would overlap on a transaction's one connection.
  const terms = await tx.term.findMany({ where: { id: { in: [termId, modifierId, headId] } } });
  const termOf = (wanted: number): Term => terms.find((term) => term.id === wanted)!;
  return { ...compound, term: termOf(termId), modifier: termOf(modifierId), head: termOf(headId) };
}

/** Everything about one compound but its gold, which `lookUpGold` gives. */
export async function describeCompound(datasetId: string, id: number): Promise<CompoundProfile> {
  const { termId, modifier, head, category, frequency, example } = await getCompound(datasetId, id);
  const [terms, familySize, predictions, remarks, corrections] = await Promise.all([
    loadTerms(datasetId, [termId, modifier.id, head.id]),
    db().compound.count({ where: { headId: head.id } }),
    rankPredictions(id),
    listRemarks(datasetId, { compoundId: id }),
    db().correction.findMany({ where: { compoundId: id }, orderBy: { id: "desc" } }),
  ]);
  return {
    ...{ id, frequency, example, familySize, predictions, remarks, corrections },
    whole: terms.get(termId)!,
    modifier: terms.get(modifier.id)!,
    head: terms.get(head.id)!,
    statedCategory: category,
    category: category ?? categoryOf(modifier.concreteness, head.concreteness),
  };
}

/** Methods score on scales of their own, so only ranks can be compared. */
async function rankPredictions(compoundId: number): Promise<RankedPrediction[]> {
  const rows = await db().$queryRaw<
    (Omit<RankedPrediction, "caveat"> & { runMethod: string; provenance: unknown })[]
  >`
    SELECT r.label AS method, r.method AS "runMethod", r.provenance, p.aspect::text, p.score, others.*
    FROM "Prediction" p JOIN "Run" r ON r.id = p."runId"
    CROSS JOIN LATERAL (
      SELECT (count(*) FILTER (WHERE o.score > p.score) + 1 + count(*) FILTER (WHERE o.score >= p.score))::float8 / 2 AS rank,
        count(*)::int AS "outOf"
      FROM "Prediction" o WHERE o."runId" = p."runId" AND o.aspect = p.aspect
    ) others
    WHERE p."compoundId" = ${compoundId} AND r."isCurrent" AND NOT r."isHidden"
    ORDER BY lower(r.label), r.label, p.aspect`;
  return rows.map(({ runMethod, provenance, ...row }) => ({
    ...row,
    caveat: describeCaveat({ method: runMethod, provenance: readProvenance(provenance) }),
  }));
}
