import { isLabError, LabError } from "@/lib/errors";
import { describeOption } from "@/lib/option-names";
import { plural } from "@/lib/wording";
import { type Bundle, type FoundFile, loadFile, refuse } from "./bundle";
import { delimitedGrid } from "./containers/delimited";
import { isJson, isJsonLines, isObject, jsonGrids, jsonLinesGrid } from "./containers/json";
import { isWorkbook, workbookGrids } from "./containers/workbook";
import { fileNameOf, folderOf, isPictureName, mayHoldTables, stemOf } from "./file-names";
import type { ReadingOptions } from "./import-options";
import { InvalidRows } from "./invalid-rows";
import { readPicturesByName } from "./kinds/images";
import { JSON_LAYOUTS, type JsonLayout, RELEASES } from "./layouts";
import { IMPORT_LIMITS, refuseOverSize } from "./limits";
import { countKnownNames } from "./match-columns";
import { type OpenedGrid, readTables } from "./read-tables";
import type { Reading } from "./reading";
import type { TablePreview } from "./table-preview";
import { parseJson, readText, withoutCodeFence } from "./text";
import { readVectors } from "./vectors/read-vectors";
import type { VectorFile } from "./vectors/scan-rows";

/** One thing that the user named: a file, or the files of a folder or zip. */
export interface Source {
  name: string;
  isFolder: boolean;
  files: FoundFile[];
  /** Not among `files`. */
  vectorFiles?: VectorFile[];
}

interface Opened {
  grids: OpenedGrid[];
  documents: { path: string; json: unknown; layout: JsonLayout }[];
}

/**
 * Recognises and reads everything in an import. `show` hears how its tables were understood.
 *
 * Invalid rows are collected and reported together. With `skipInvalid` the files are read again without them,
 * so the result is that of files from which those rows were deleted. `createReading` is called for each pass.
 */
export async function readFiles(
  sources: Source[],
  options: ReadingOptions,
  createReading: () => Reading,
  show?: (tables: TablePreview[]) => void,
): Promise<Bundle> {
  const invalidRows = new InvalidRows();
  for (;;) {
    const reading = Object.assign(createReading(), { invalidRows });
    const skippedCount = invalidRows.size;
    try {
      await readSources(sources, options, reading, show);
    } catch (error) {
      // An error such as "the file holds no ratings" may only follow from the invalid rows.
      if (!isLabError(error) || error.code !== "invalid" || invalidRows.size === 0) throw error;
      if (invalidRows.size === skippedCount)
        throw new LabError("invalid", [error.message, ...describeSkippedRows(invalidRows)].join("\n"));
    }
    if (invalidRows.size === skippedCount) return finishReading(reading, options);
    if (!options.skipInvalid) throw new LabError("invalid", describeInvalidRows(invalidRows));
  }
}

function describeInvalidRows(invalidRows: InvalidRows): string {
  if (invalidRows.size === 1) return invalidRows.listMessages()[0]!;
  return invalidRows.describeAll(`Correct them, or skip invalid rows (${describeOption("skipInvalid")}).`);
}

function describeSkippedRows(invalidRows: InvalidRows, maxLength?: number): string[] {
  if (invalidRows.size === 0) return [];
  return [`Left out ${plural(invalidRows.size, "invalid row")}:`, ...invalidRows.listMessages(maxLength)];
}

function finishReading(reading: Reading, { allowDropped = false }: ReadingOptions): Bundle {
  const { invalidRows, droppedRatings } = reading;
  const bundle = reading.finish();
  const keptCount =
    bundle.ratingSets.reduce((sum, { expectedCount = 0 }) => sum + expectedCount, 0) +
    bundle.meanSets.reduce((sum, { means }) => sum + means.length, 0);
  const { notes, language: _language, ...records } = bundle;
  if (invalidRows.size > 0 && Object.values(records).every((list) => !list?.length))
    throw new LabError("invalid", invalidRows.describeAll("No valid row is left to import."));
  droppedRatings.add("in invalid rows", invalidRows.ratingCount);
  droppedRatings.assertMajorityRetained(keptCount, allowDropped, describeSkippedRows(invalidRows));
  notes.push(...describeSkippedRows(invalidRows, Infinity));
  return bundle;
}

async function readSources(
  sources: Source[],
  options: ReadingOptions,
  reading: Reading,
  show?: (tables: TablePreview[]) => void,
): Promise<void> {
  const loose: { file: FoundFile; isPacked: boolean }[] = [];
  let hasRelease = false;
  for (const { isFolder, files } of sources) {
    const rest = isFolder ? await readReleases(files, reading) : files;
    hasRelease ||= rest.length < files.length;
    for (const file of rest) {
      if (isPictureName(file.path)) reading.pictures.add(file);
      else if (!isFolder || mayHoldTables(file.path)) loose.push({ file, isPacked: isFolder });
      else reading.leaveOut("file", "of a kind that cannot be imported", file.path);
    }
  }
  const vectorFiles = sources.flatMap((source) => source.vectorFiles ?? []);
  if (loose.length + reading.pictures.size + vectorFiles.length === 0 && !hasRelease)
    refuse(sources[0]!.name, "there are no tables or pictures in this.");
  let size = 0;
  for (const { file } of loose)
    refuseOverSize(file.path, (size += file.size), IMPORT_LIMITS.textBytes, "of tables in one import");

  const opened: Opened = { grids: [], documents: [] };
  for (const { file, isPacked } of loose) await open(file, isPacked, opened);
  const readDocuments = (bringCompounds: boolean): void => {
    for (const { path, json, layout } of opened.documents)
      if ((layout.bringsCompounds ?? false) === bringCompounds) layout.read(path, json, reading);
  };
  const hasOtherData = hasRelease || opened.documents.length + reading.pictures.size + vectorFiles.length > 0;
  readDocuments(true);
  readTables(opened.grids, options, reading, { hasOtherData, show });
  readDocuments(false);
  for (const file of vectorFiles) {
    const stem = stemOf(file.path.replace(/\.gz$/i, "")).slice(0, 100);
    const label = (vectorFiles.length === 1 && options.name) || stem;
    // The scores are cosines that this lab computes, so they are unfitted unless declared otherwise.
    const origin = { fitted: options.fitted ?? false };
    (reading.bundle.vectorSets ??= []).push({ ...(await readVectors(file, label, reading)), origin });
  }

  const [picture] = reading.pictures;
  readPicturesByName(reading);
  if (picture && reading.bundle.images.length === 0 && loose.length === 0 && !hasRelease)
    refuse(
      picture.path,
      "no picture is named after one of the dataset's words or compounds. Import the compounds first, and name each picture like pear_tart.jpg or list them in a table with the columns term and file.",
    );
}

/** Reads the releases among a folder's files, and returns the files that belong to none. */
async function readReleases(files: FoundFile[], reading: Reading): Promise<FoundFile[]> {
  let rest = files;
  for (const release of RELEASES) {
    for (const marker of rest.filter(({ path }) => fileNameOf(path) === release.marker)) {
      const folder = folderOf(marker.path);
      const inside = new Map(
        rest
          .filter(({ path }) => path.startsWith(folder))
          .map((file) => [file.path.slice(folder.length), file]),
      );
      if (!inside.has(release.marker) || release.matches?.(inside) === false) continue;
      await release.read(folder.slice(0, -1), inside, reading);
      rest = rest.filter(({ path }) => !path.startsWith(folder));
    }
  }
  return rest;
}

async function open(found: FoundFile, isPacked: boolean, { grids, documents }: Opened): Promise<void> {
  const file = await loadFile(found);
  const { path } = file;
  const add = (parts: OpenedGrid["grid"][]): void => {
    if (parts.length === 0) refuse(path, "the file holds no compounds.");
    for (const grid of parts) grids.push({ grid, isPacked: isPacked || parts.length > 1 });
  };
  if (isWorkbook(file)) return add(await workbookGrids(file));
  const text = withoutCodeFence(readText(file));
  if (isJsonLines(path, text)) return add([jsonLinesGrid(path, text)]);
  if (!isJson(path, text)) return add([delimitedGrid(path, text, countKnownNames)]);

  const json = parseJson(text, path);
  const [first] = isObject(json) ? Object.entries(json) : [];
  const layout = first && JSON_LAYOUTS.find((layout) => layout.matches(...first));
  if (layout) documents.push({ path, json, layout });
  else add(jsonGrids(path, json));
}
