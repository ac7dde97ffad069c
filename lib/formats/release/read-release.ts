import { groupBy } from "@/lib/group-by";
import { plural, quoted } from "@/lib/wording";
import {
  type Bundle,
  emptyBundle,
  type FoundFile,
  type ImageRecord,
  type JudgementRecord,
  loadFile,
  type RatingSet,
  refuse,
  type SourceFile,
} from "../bundle";
import type { Release } from "../layouts";
import { IMPORT_LIMITS, refuseOverCount, refuseOverSize } from "../limits";
import { checkJson, parseJson } from "../text";
import { type Manifest, MANIFEST, manifestSchema, tablePath } from "./manifest";
import { readPainting } from "./painting";
import { pickReader } from "./read-picks";
import { decode, type LocatedRow, readReleaseTable } from "./read-table";
import { LATER_TABLES, RELEASE_TABLES, type ReleaseTable } from "./rows";

/** What a release brings besides the records that any file could. */
export interface ReleaseRecord {
  at: string;
  manifest: Manifest;
  goldScores: (Omit<LocatedRow<"gold">, "ratings"> & { ratings: number[] })[];
}

/** The zip that `exportRelease` writes, or its unpacked folder. */
export const labRelease: Release = {
  marker: MANIFEST,
  matches: (files) => RELEASE_TABLES.some((name) => files.has(tablePath(name))),
  read: async (folder, files, reading) => reading.add(await readRelease(folder, files)),
};

async function readRelease(folder: string, files: ReadonlyMap<string, FoundFile>): Promise<Bundle> {
  const find = (path: string): FoundFile => files.get(path) ?? refuse(folder, `this release lacks ${path}.`);
  const size = [MANIFEST, ...RELEASE_TABLES.map(tablePath)].reduce(
    (sum, path) => sum + (files.get(path)?.size ?? 0),
    0,
  );
  refuseOverSize(folder, size, IMPORT_LIMITS.textBytes, "of tables in one import");
  const manifest = readManifest(await loadFile(find(MANIFEST)));
  const at = find(MANIFEST).path;

  async function read<Table extends ReleaseTable>(name: Table): Promise<LocatedRow<Table>[]> {
    if (LATER_TABLES.includes(name) && !(name in manifest.rows)) return [];
    const file = await loadFile(find(tablePath(name)));
    const rows = readReleaseTable(name, file);
    if (rows.length !== manifest.rows[name])
      refuse(
        file.path,
        `this has ${plural(rows.length, "row")}, but ${MANIFEST} says ${manifest.rows[name]}. The release was changed or cut short.`,
      );
    return rows;
  }

  const compounds = await read("compounds");
  refuseOverCount(folder, compounds.length, "compounds");
  const judgements = await read("judgements");
  const picks = await read("picks");
  const images = await read("images");
  const counts = ({ status }: { status: string }): boolean => status === "counted";
  const leftOut = [...judgements, ...picks].filter((row) => !counts(row)).length;
  const studiesOf = (arePicks: boolean): Study[] =>
    manifest.studies.filter(({ question }) => (question === "pick") === arePicks);
  const goldScores = (await read("gold")).map((row) => ({ ...row, ratings: ratingsOf(row) }));
  groupsFor(
    manifest.golds.map(({ name }) => name),
    goldScores,
    "gold",
  );
  const predictions = groupsFor(
    manifest.runs.map(({ label }) => label),
    await read("predictions"),
    "method",
  );
  return {
    ...emptyBundle(),
    compounds,
    concreteness: await read("concreteness"),
    definitions: await read("definitions"),
    images: imagesOf(images, await read("image_scores"), find),
    ratingSets: [
      ...ratingSetsOf(studiesOf(false), judgements.filter(counts), readRating),
      ...ratingSetsOf(studiesOf(true), picks.filter(counts), pickReader(await read("sweeps"), images)),
    ],
    predictionSets: manifest.runs.map(({ label, method, parameters, provenance, finishedAt }) => ({
      label,
      source: `${method}, in ${manifest.name} ${manifest.version}`,
      earlier: { method, parameters, provenance, finishedAt },
      predictions: predictions.get(label) ?? [],
    })),
    releases: [{ at, manifest, goldScores }],
    notes: leftOut > 0 ? [`Left out ${plural(leftOut, "judgement")} that the release does not count.`] : [],
  };
}

function readManifest(file: SourceFile): Manifest {
  const json = parseJson(decode(file), file.path);
  // The version first, since a newer one explains whatever else does not fit.
  checkJson(file.path, json, manifestSchema.pick({ format: true, formatVersion: true }));
  return checkJson(file.path, json, manifestSchema);
}

/** Groups rows by a column, each of whose values the manifest has to list. */
function groupsFor<Column extends string, Row extends Record<Column | "at", string>>(
  listed: string[],
  rows: Row[],
  column: Column,
): Map<string, Row[]> {
  const groups = groupBy<Row, string>(rows, (row) => row[column]);
  for (const [name, [first]] of groups)
    if (!listed.includes(name)) refuse(first!.at, `${MANIFEST} has no ${column} ${quoted(name)}.`);
  return groups;
}

function ratingsOf({ ratings, at }: LocatedRow<"gold">): number[] {
  const values = ratings?.trim().split(/ +/).map(Number) ?? [];
  return values.every(Number.isFinite) ? values : refuse(at, "the ratings are not numbers.");
}

function imagesOf(
  images: LocatedRow<"images">[],
  scores: LocatedRow<"image_scores">[],
  find: (path: string) => FoundFile,
): ImageRecord[] {
  const keyOf = ({ term, image }: { term: string; image: string }): string => `${term}\n${image}`;
  const scoresOf = groupBy(scores, keyOf);
  const known = new Set(images.map(keyOf));
  const stray = scores.find((score) => !known.has(keyOf(score)));
  if (stray) refuse(stray.at, `${quoted(stray.term)} has no picture ${quoted(stray.image)}.`);
  return images.map((row) => {
    const { at, term, image, origin, strength, model, file } = row;
    if ((origin === "text") !== (strength === null))
      refuse(at, "exactly the pictures of sweeps have a strength.");
    const own = scoresOf.get(keyOf(row)) ?? [];
    return {
      ...{ at, term, origin, strength, model },
      name: image,
      recipe: readPainting(row),
      isReplaced: row.replaced,
      scoredWith: Object.fromEntries(
        own.map(({ metric, model = null, text = null }) => [metric, { model, text }]),
      ),
      scores: Object.fromEntries(own.map(({ metric, value }) => [metric, value])),
      file: file === null ? null : find(file),
    };
  });
}

type Study = Manifest["studies"][number];

function ratingSetsOf<Row extends Pick<LocatedRow<"judgements">, "at" | "study" | "source">>(
  studies: Study[],
  counted: Row[],
  read: (row: Row, study: Study) => JudgementRecord,
): RatingSet[] {
  const byStudy = groupsFor(
    studies.map(({ name }) => name),
    counted,
    "study",
  );
  return studies
    .filter(({ name }) => byStudy.has(name))
    .map((study) => {
      const { name, question, scale, source } = study;
      const judgements = byStudy.get(name)!.map((row) => {
        const record = read(row, study);
        if (row.source !== source || (record.aspect === "alignment") !== (question === "alignment"))
          refuse(row.at, `this row's source or aspect is not that of the study ${quoted(name)}.`);
        return record;
      });
      return {
        name,
        question,
        scale,
        source: sourceOnImport(source),
        judgements,
        expectedCount: judgements.length,
      };
    });
}

function readRating(row: LocatedRow<"judgements">, { scale }: Study): JudgementRecord {
  const { at, item, image, aspect, rater, value } = row;
  if (value === null || value < scale.min || value > scale.max)
    refuse(at, `a counted rating must be from ${scale.min} to ${scale.max}.`);
  const subject = image === null ? { compound: item } : { term: item, image };
  return { at, subject, aspect, rater, value, shown: readShown(row) };
}

/** The export writes a term as it is, and a compound as `compound (modifier + head)`. */
function readShown({ at, image, shown }: LocatedRow<"judgements">): JudgementRecord["shown"] {
  if (shown === null) return undefined;
  if (image !== null) return { term: shown };
  const words = /^(?<compound>.+?) \((?<modifier>.+?) \+ (?<head>.+)\)$/s.exec(shown)?.groups;
  return words ? { ...words } : refuse(at, 'shown must look like "corn dog (corn + dog)".');
}

/** Another lab's recruits are imported raters here, and simulated ones stay simulated. */
export function sourceOnImport(source: Manifest["studies"][number]["source"]): RatingSet["source"] {
  return source === "simulated" ? source : "imported";
}
