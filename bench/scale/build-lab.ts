import { join } from "node:path";
import type { ImportSummary } from "@/lib/importing/summary";
import { Random } from "@/lib/stats/random";
import { PRESETS } from "@/lib/studies/presets";
import { fillStudy } from "./fill-study";
import { generateFiles, makeCompounds, type Size } from "./generate-files";
import type { TimedLab } from "./timed-lab";

export const DATASET = "Scale";

/** What the steps need to know of a built lab. */
export interface Built {
  size: Size;
  datasetId: string;
  studyId: string;
  /** A study that stays a draft. */
  draftId: string;
  goldId: string;
  sharedPath: string;
  /** A compound with sweeps, the head with most compounds, and a rater. */
  compoundId: number;
  headId: number;
  participantId: number;
}

/** Imports a generated dataset and launches a study of all of it, timing both. */
export async function buildLab(timed: TimedLab, size: Size, seed: number): Promise<Built> {
  const random = new Random(seed);
  const compounds = makeCompounds(size, random);
  const { folder } = timed.lab;
  await generateFiles(folder, size, compounds, random);
  let datasetId = "";
  for (const what of ["compounds", "definitions", "predictions", "vectors", "pictures"]) {
    const path = join(folder, what, what === "vectors" ? "embeddings.vec" : "");
    const summary = await timed.command<ImportSummary>(
      `import ${what}`,
      "import",
      path,
      "--dataset",
      DATASET,
      ...(what === "predictions" ? ["--no-fitted"] : []),
    );
    if (!Object.values(summary.counts).some(({ added }) => added >= Math.min(size.compounds, size.images)))
      throw new Error(`import ${what}: too little was added. ${summary.notes.join(" ")}`);
    datasetId = summary.dataset.id;
  }

  async function draft(name: string): Promise<string> {
    const { id } = await timed.call<{ id: string }>("POST", `/api/datasets/${datasetId}/studies`, {
      preset: "compositionality",
    });
    const protocol = { ...PRESETS.compositionality.protocol, ratersPerItem: size.raters, seed };
    await timed.call("PUT", `/api/studies/${id}`, { name, protocol });
    return id;
  }
  const studyId = await draft("Simulated raters");
  await timed.time("study: launch", () => timed.call("POST", `/api/studies/${studyId}/launch`));
  await fillStudy(timed.sql, studyId, compounds);

  const { rows } = await timed.sql.query<Pick<Built, "goldId" | "compoundId" | "headId" | "participantId">>(`
    SELECT (SELECT id FROM "Gold" WHERE "isDefault") AS "goldId", (SELECT min(id) FROM "Compound") AS "compoundId",
      (SELECT mode() WITHIN GROUP (ORDER BY "headId") FROM "Compound") AS "headId",
      (SELECT max(id) FROM "Participant") AS "participantId"`);
  const found = rows[0]!;
  await timed.call("POST", `/api/datasets/${datasetId}/golds`, { name: "Agreeing raters", leastRho: 0.3 });
  const { path: sharedPath } = await timed.call<{ path: string }>(
    "POST",
    `/api/datasets/${datasetId}/shares`,
    {
      goldId: found.goldId,
      note: "Benchmark",
    },
  );
  return { size, datasetId, studyId, draftId: await draft("Draft"), sharedPath, ...found };
}
