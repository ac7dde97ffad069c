import { z } from "zod";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { findGold } from "@/lib/evaluation/find-gold";
import { loadGoldScores } from "@/lib/evaluation/load-gold-scores";
import { loadEvaluationInputs } from "@/lib/evaluation/load-inputs";
import { COMPOSITIONALITY_SCALE } from "@/lib/formats/kinds/score-columns";
import {
  compoundRow,
  goldRow,
  judgementRow,
  participantRow,
  pickRow,
  predictionRow,
  remarkColumns,
} from "@/lib/formats/release/rows";
import type { OutputTable } from "@/lib/formats/write-table";
import { db } from "@/lib/platform/database";
import { COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";
import { exportPicks } from "./export-picks";
import { exportJudgements, exportParticipants } from "./export-ratings";

export type ExportRow = OutputTable["rows"][number];

export interface ExportOptions {
  gold?: string;
}

type Exporter = (datasetId: string, options: ExportOptions) => Promise<ExportRow[]>;

export const EXPORTS = {
  compounds: exportCompounds,
  definitions: exportDefinitions,
  gold: exportGold,
  judgements: exportJudgements,
  participants: exportParticipants,
  picks: exportPicks,
  predictions: exportPredictions,
} satisfies Record<string, Exporter>;

export type TableName = keyof typeof EXPORTS;

export const TABLE_ROWS: Record<TableName, z.ZodObject> = {
  compounds: compoundRow,
  definitions: z.object({ term: z.string(), definition: z.string(), source: z.string() }),
  gold: goldRow,
  judgements: judgementRow.extend(remarkColumns.partial().shape).extend({
    sameRaterAs: z
      .string()
      .nullable()
      .optional()
      .describe("The pseudonym of the same person in an earlier study."),
  }),
  participants: participantRow.catchall(z.string().nullable()),
  picks: pickRow.extend({ comment: remarkColumns.shape.comment.optional() }),
  predictions: predictionRow,
};

export async function exportTable(
  name: TableName,
  datasetId: string,
  options: ExportOptions,
): Promise<OutputTable> {
  const rows: ExportRow[] = await EXPORTS[name](datasetId, options);
  // A table's rows all have the same columns, but some columns exist only in some datasets.
  const always = Object.entries(TABLE_ROWS[name].shape).filter(
    ([, column]) => !(column instanceof z.ZodOptional),
  );
  return { name, rows, columns: rows[0] ? Object.keys(rows[0]) : always.map(([column]) => column) };
}

async function exportCompounds(datasetId: string): Promise<ExportRow[]> {
  return (await listCompounds(datasetId)).map(({ compound, modifier, head, category, frequency }) => ({
    compound,
    modifier,
    head,
    category,
    frequency,
  }));
}

/** A term's definitions are in order, so the first prompts its picture. */
function exportDefinitions(datasetId: string): Promise<ExportRow[]> {
  return db().$queryRaw`
    SELECT t.text AS term, d.text AS definition, d.source
    FROM "Definition" d JOIN "Term" t ON t.id = d."termId" WHERE t."datasetId" = ${datasetId} ORDER BY t.id, d.position`;
}

async function exportGold(datasetId: string, options: ExportOptions): Promise<ExportRow[]> {
  const gold = await findGold(datasetId, options.gold);
  if (!gold) return [];
  const scores = await loadGoldScores(gold);
  const { min, max } = gold.scale;
  const isUsualScale = min === COMPOSITIONALITY_SCALE.min && max === COMPOSITIONALITY_SCALE.max;
  const texts = new Map((await listCompounds(datasetId)).map(({ id, compound }) => [id, compound]));
  return scores.map(({ compoundId, aspect, mean, sd, n, low, high, plainMean }) => ({
    compound: texts.get(compoundId)!,
    aspect,
    mean,
    sd,
    n,
    ...(gold.scoring !== "mean" && {
      scoring: gold.scoring,
      low: low ?? null,
      high: high ?? null,
      plainMean: plainMean ?? null,
    }),
    ...(gold.simulated && { simulated: true }),
    ...(!isUsualScale && { scaleMin: min, scaleMax: max }),
  }));
}

export async function exportPredictions(datasetId: string): Promise<z.infer<typeof predictionRow>[]> {
  const { compounds, runs } = await loadEvaluationInputs(datasetId, null);
  return runs.flatMap(({ label, scores }) =>
    compounds.flatMap(({ id, compound }) =>
      COMPOUND_ASPECTS.flatMap((aspect) =>
        scores[aspect].has(id) ? [{ method: label, compound, aspect, score: scores[aspect].get(id)! }] : [],
      ),
    ),
  );
}
