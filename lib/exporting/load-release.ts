import { getDataset } from "@/lib/datasets/find-dataset";
import { listCompounds } from "@/lib/datasets/list-compounds";
import { loadTerms, type TermProfile } from "@/lib/datasets/load-terms";
import { listGolds } from "@/lib/evaluation/find-gold";
import { loadGoldScores } from "@/lib/evaluation/load-gold-scores";
import {
  FORMAT,
  FORMAT_VERSION,
  type Manifest,
  type Release,
  type ReleaseDetails,
} from "@/lib/formats/release/manifest";
import { RELEASE_TABLES, type ReleaseRow, type ReleaseTables } from "@/lib/formats/release/rows";
import { type Namer, publicNamer, publicParameters } from "@/lib/generation/public-name";
import { groupBy } from "@/lib/group-by";
import { db } from "@/lib/platform/database";
import { mean, sum } from "@/lib/stats/moments";
import { withoutFolder } from "@/lib/without-folder";
import { exportPicks, exportSweeps } from "./export-picks";
import { exportJudgements } from "./export-ratings";
import { exportPredictions } from "./export-tables";
import { listCredits } from "./list-credits";
import { loadReleasePictures } from "./load-release-pictures";
import { loadReleaseStudies, type ReleasedStudy } from "./load-release-studies";

/** Everything that a release holds. In `images`, `file` is still the hash of the stored picture. */
export async function loadRelease(datasetId: string, details: ReleaseDetails): Promise<Release> {
  const dataset = await getDataset(datasetId);
  // What points to something is read before it, so that an import in between leaves nothing dangling.
  const predictions = await exportPredictions(datasetId);
  const judgements = (await exportJudgements(datasetId)).filter(
    ({ status }) => status !== "unfinished",
  ) as ReleaseRow<"judgements">[];
  const picks = (await exportPicks(datasetId)).filter(
    ({ status }) => status !== "unfinished",
  ) as ReleaseRow<"picks">[];
  const sweeps = await exportSweeps(datasetId);
  const studies = await loadReleaseStudies(datasetId);
  const { golds, scores } = await loadGolds(datasetId, studies, judgements);
  const terms = [...(await loadTerms(datasetId, undefined, true)).values()];
  const nameOf = await publicNamer();
  const pictures = await loadReleasePictures(datasetId, terms, nameOf);
  const compounds = await listCompounds(datasetId);

  const tables: ReleaseTables = {
    compounds,
    ...termTables(terms),
    ...pictures,
    judgements,
    sweeps,
    picks,
    gold: scores,
    predictions,
  };
  const corrections = await db().correction.findMany({
    where: { compound: { datasetId } },
    orderBy: { id: "asc" },
  });
  const texts = new Map(compounds.map(({ id, compound }) => [id, compound]));
  const manifest: Manifest = {
    ...{ format: FORMAT, formatVersion: FORMAT_VERSION, name: dataset.name, language: dataset.language },
    ...details,
    published: new Date().toISOString().slice(0, 10),
    credits: await listCredits(dataset),
    rows: Object.fromEntries(RELEASE_TABLES.map((name) => [name, tables[name].length])),
    studies: studies.map(({ id, ...study }) => study),
    golds,
    runs: await loadRuns(datasetId, new Set(predictions.map(({ method }) => method)), nameOf),
    corrections: corrections.map(({ compoundId, text, previous, at }) => ({
      compound: texts.get(compoundId)!,
      text,
      previous: previous as Manifest["corrections"][number]["previous"],
      at: at.toISOString(),
    })),
  };
  return { manifest, tables };
}

function termTables(terms: TermProfile[]): Pick<ReleaseTables, "concreteness" | "definitions"> {
  return {
    concreteness: terms.flatMap(({ text: term, concreteness: value }) =>
      value === null ? [] : [{ term, value }],
    ),
    definitions: terms.flatMap(({ text: term, definitions }) => definitions.map((one) => ({ term, ...one }))),
  };
}

async function loadGolds(
  datasetId: string,
  studies: ReleasedStudy[],
  judgements: ReleaseRow<"judgements">[],
): Promise<{ golds: Manifest["golds"]; scores: ReleaseRow<"gold">[] }> {
  const golds: Manifest["golds"] = [];
  const tables: ReleaseRow<"gold">[][] = [];
  for (const gold of await listGolds(datasetId)) {
    const { id, name, kind, isDefault, simulated, scoring, priorRuns, scale, studyIds } = gold;
    const stored = await loadGoldScores(gold);
    const texts = new Map((await listCompounds(datasetId)).map(({ id, compound }) => [id, compound]));
    const scores = stored.map(
      ({ compoundId, aspect, mean, sd, n, ratings, low = null, high = null, plainMean = null }) => ({
        ...{ gold: name, compound: texts.get(compoundId)!, aspect, mean, sd, n, simulated },
        ...{ scoring, low, high, plainMean },
        ...{ scaleMin: scale.min, scaleMax: scale.max },
        ratings: ratings.join(" ") || null,
      }),
    );
    const own = studies.filter((study) => studyIds.includes(study.id)).map((study) => study.name);
    const counted = judgements.filter(({ study, status }) => status === "counted" && own.includes(study));
    const { rule } = await db().gold.findUniqueOrThrow({ where: { id } });
    const followsJudgements = kind === "live" && scoring === "mean" && areMeansOf(scores, counted);
    golds.push({
      name,
      kind,
      isDefault,
      simulated,
      scale,
      studies: own,
      rule,
      scoring,
      priorRuns,
      followsJudgements,
    });
    tables.push(scores);
  }
  return { golds, scores: tables.flat() };
}

/** False where a rule leaves raters out, or where someone finished while the release was being made. */
function areMeansOf(scores: ReleaseRow<"gold">[], judgements: ReleaseRow<"judgements">[]): boolean {
  const ofItem = groupBy(judgements, ({ item }) => item);
  return (
    judgements.length === sum(scores.map(({ n }) => n ?? 0)) &&
    scores.every((score) => {
      const ratings = (ofItem.get(score.compound) ?? [])
        .filter(({ aspect }) => aspect === score.aspect)
        .map(({ value }) => value!)
        .sort((a, b) => a - b);
      return ratings.join(" ") === score.ratings && mean(ratings) === score.mean;
    })
  );
}

async function loadRuns(datasetId: string, labels: Set<string>, nameOf: Namer): Promise<Manifest["runs"]> {
  const runs = await db().run.findMany({
    where: { datasetId, isCurrent: true, label: { in: [...labels] } },
    orderBy: [{ finishedAt: "asc" }, { label: "asc" }],
  });
  return runs.map(({ label, method, parameters, provenance, finishedAt, createdAt }) => ({
    label,
    method,
    parameters: publicParameters(parameters, nameOf),
    provenance: Object.fromEntries(
      Object.entries(provenance ?? {}).map(([name, fact]) => [
        name,
        typeof fact === "string" ? withoutFolder(fact) : fact,
      ]),
    ),
    finishedAt: (finishedAt ?? createdAt).toISOString(),
  }));
}
