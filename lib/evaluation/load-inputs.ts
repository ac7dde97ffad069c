import { listCompounds, type ListedCompound } from "@/lib/datasets/list-compounds";
import { publicNamer, publicParameters } from "@/lib/generation/public-name";
import { db } from "@/lib/platform/database";
import { loadRunScores, type ScoresByAspect } from "@/lib/prediction/load-run-scores";
import { describeCaveat, readProvenance } from "@/lib/prediction/provenance";
import type { GoldInfo } from "./find-gold";
import { refuseAssistedGold } from "./gold-for-evaluation";
import { type GoldScore, loadGoldScores } from "./load-gold-scores";

export interface ScoredRun {
  id: string;
  label: string;
  method: string;
  /** With public names for models, since dashboards are shared. */
  parameters: Record<string, unknown>;
  caveat: string | null;
  scores: ScoresByAspect;
}

export interface EvaluationInputs {
  compounds: ListedCompound[];
  goldScores: GoldScore[];
  runs: ScoredRun[];
}

export async function loadEvaluationInputs(
  datasetId: string,
  gold: GoldInfo | null,
): Promise<EvaluationInputs> {
  refuseAssistedGold(gold);
  const [goldScores, finished] = await Promise.all([
    gold ? loadGoldScores(gold) : [],
    db().run.findMany({
      where: { datasetId, isCurrent: true, isHidden: false },
      orderBy: [{ finishedAt: "asc" }, { label: "asc" }],
    }),
  ]);
  const nameOf = await publicNamer();
  // Loaded after the scores, so that an import in between cannot leave a score without its compound.
  const [compounds, runs] = await Promise.all([
    listCompounds(datasetId),
    Promise.all(
      finished.map(async ({ id, label, method, parameters, provenance }) => ({
        id,
        label,
        method,
        parameters: publicParameters(parameters, nameOf),
        caveat: describeCaveat({ method, provenance: readProvenance(provenance) }),
        scores: await loadRunScores(id),
      })),
    ),
  ]);
  return { compounds, goldScores, runs };
}
