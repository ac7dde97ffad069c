import { readFile } from "node:fs/promises";
import { z } from "zod";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { LabError } from "@/lib/errors";
import {
  VECTOR_FORMATS,
  type VectorRow,
  type VectorTable,
  writeVectors,
} from "@/lib/formats/vectors/write-vectors";
import { inBatches } from "@/lib/in-batches";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { loadRunVectors, requireVectors } from "@/lib/prediction/load-run-vectors";
import { listRuns } from "@/lib/prediction/list-runs";
import { readProvenance } from "@/lib/prediction/provenance";
import { textsOfTerms } from "@/lib/prediction/vector-space";
import { listTrainedModels, MODEL_DETAIL, modelFile, readRows } from "@/lib/word2vec/trained-models";
import { quoted } from "@/lib/wording";
import type { ExportedFile } from "./export-file";

const ROWS_A_BATCH = 500;

const optionsSchema = z.object({
  run: z.string({ error: "name the run whose vectors you want" }),
  format: z.enum(VECTOR_FORMATS).default("vec"),
  words: z.enum(["terms", "all"]).default("terms"),
});

export type VectorExport = Omit<z.output<typeof optionsSchema>, "format">;

export async function listVectorExports(datasetId: string): Promise<VectorExport[]> {
  const kept = new Set<unknown>(
    (await listTrainedModels()).filter((model) => model.isFinished).map(({ id }) => id),
  );
  return (await listRuns({ datasetId }))
    .filter(({ hasVectors }) => hasVectors)
    .flatMap(({ label: run, provenance }) => [
      { run, words: "terms" as const },
      ...(kept.has(provenance.details?.[MODEL_DETAIL]) ? [{ run, words: "all" as const }] : []),
    ]);
}

/** The vectors of a run's compounds and constituents, or all words of the model that it trained. */
export async function exportVectors(datasetId: string, options: unknown): Promise<ExportedFile> {
  const { run: label, format, words } = parseInput(optionsSchema, options);
  const runId = await requireVectors(datasetId, label);
  const table = words === "all" ? await wholeModel(runId, label) : await termVectors(datasetId, runId);
  return {
    name: "vectors",
    extension: format === "glove" ? "txt" : format,
    content: writeVectors(table, format),
  };
}

async function termVectors(datasetId: string, runId: string): Promise<VectorTable> {
  const texts = textsOfTerms(await listCompounds(datasetId));
  const rows = [...(await loadRunVectors(runId))].flatMap(([termId, vector]): VectorRow[] =>
    texts.has(termId) ? [[texts.get(termId)!, vector]] : [],
  );
  return { rows: rows.length, dimensions: rows[0]![1].length, batches: inBatches(rows, ROWS_A_BATCH) };
}

async function wholeModel(runId: string, label: string): Promise<VectorTable> {
  const { provenance } = await db().run.findUniqueOrThrow({
    where: { id: runId },
    select: { provenance: true },
  });
  const id = readProvenance(provenance).details?.[MODEL_DETAIL];
  const model = (await listTrainedModels()).find((candidate) => candidate.id === id && candidate.isFinished);
  if (!model)
    throw new LabError(
      "not-found",
      id === undefined
        ? `The run ${quoted(label)} trained no word2vec model, so only its terms' vectors can be exported.`
        : `The model of the run ${quoted(label)} has been deleted. Run it again, or export only its terms' vectors.`,
    );
  const { dimensions } = model.settings;
  const words = (await readFile(modelFile(model, "words"), "utf8")).split("\n", model.words);
  function* batches(): Generator<VectorRow[]> {
    for (let first = 0; first < words.length; first += ROWS_A_BATCH) {
      const some = words.slice(first, first + ROWS_A_BATCH);
      const vectors = readRows(
        model!,
        some.map((_, row) => first + row),
        dimensions,
      );
      yield some.map((word, row) => [word, vectors[row]!]);
    }
  }
  return { rows: words.length, dimensions, batches: batches() };
}
