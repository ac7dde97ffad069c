import { LabError } from "@/lib/errors";
import { db, type Transaction } from "@/lib/platform/database";
import type { GoldKind } from "@/lib/platform/generated/client";
import { cleanText } from "@/lib/semantics/spelling";
import type { Scale, Scoring } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { type GoldRule, goldRuleSchema } from "./gold-rule";

export interface GoldInfo {
  id: string;
  name: string;
  isDefault: boolean;
  /** Live over its studies' judgements, imported means, or a frozen copy. */
  kind: GoldKind;
  rule: GoldRule | null;
  /** Whatever shows a gold that is not the plain mean must say so. */
  scoring: Scoring;
  /** The labels of the runs behind a model-assisted gold's prior, where they are known. */
  priorRuns: string[];
  createdAt: Date;
  /** Of a frozen gold: how many participants' ratings have been deleted from it since. */
  withdrawalCount?: number;
  /** True if any of its raters is simulated. Whatever shows this gold must say so. */
  simulated: boolean;
  scale: Scale;
  studyIds: string[];
}

export async function listGolds(datasetId: string, tx: Transaction = db()): Promise<GoldInfo[]> {
  const golds = await tx.gold.findMany({
    where: { datasetId },
    orderBy: { createdAt: "asc" },
    omit: { datasetId: true },
    include: { studies: { select: { study: { select: { id: true, source: true } } } } },
  });
  return golds.map(({ rule, scaleMin, scaleMax, studies, ...gold }) => ({
    ...gold,
    rule: goldRuleSchema.nullable().parse(rule),
    simulated: studies.some(({ study }) => study.source === "simulated"),
    scale: { min: scaleMin, max: scaleMax },
    studyIds: studies.map(({ study }) => study.id),
  }));
}

/** The gold with this name or id, or else the default. Null for a dataset without ratings. */
export async function findGold(
  datasetId: string,
  nameOrId?: string,
  tx: Transaction = db(),
): Promise<GoldInfo | null> {
  const golds = await listGolds(datasetId, tx);
  if (nameOrId === undefined) return golds.find((gold) => gold.isDefault) ?? null;
  const gold = golds.find(({ id, name }) => id === nameOrId || name === cleanText(nameOrId));
  if (gold) return gold;
  const names = golds.map(({ name }) => quoted(name)).join(", ");
  throw new LabError(
    "not-found",
    `This dataset has no gold named ${quoted(nameOrId)}.${names && ` It has ${names}.`}`,
  );
}

const SCORING_MARKS = { mean: false, adjusted: "adjusted", assisted: "model-assisted" } as const;

/** Its name, with what the name alone might hide. */
export function describeGold({ name, simulated, kind, scoring }: GoldInfo): string {
  const marks = [simulated && "simulated", SCORING_MARKS[scoring], kind === "frozen" && "frozen"].filter(
    (mark) => mark && !name.toLowerCase().includes(mark),
  );
  return marks.length === 0 ? name : `${name} (${marks.join(", ")})`;
}
