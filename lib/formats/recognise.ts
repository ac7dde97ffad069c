import { describeOption } from "@/lib/option-names";
import { listFirst, quoted } from "@/lib/wording";
import { Catalogue } from "./catalogue";
import { firstOf, type Grid, type Row } from "./containers/grid";
import type { TableOptions } from "./import-options";
import { compounds } from "./kinds/compounds";
import { imageRatings } from "./kinds/image-ratings";
import { judgements } from "./kinds/judgements";
import type { Kind } from "./kinds/kind";
import { KINDS } from "./kinds/registry";
import { survey } from "./kinds/survey";
import { ADD_COLUMNS } from "./kinds/words";
import { refuseOverCount } from "./limits";
import {
  columnsOf,
  continuesHeader,
  countKnownNames,
  matchByName,
  namesOf,
  readPair,
  repeatedField,
} from "./match-columns";
import { isNumber } from "./numbers";
import { assignResponseFields, assignToolFields, sampleExportRows } from "./survey-tools/assign-fields";
import { type ExportGrid, findCompoundColumn, openExport } from "./survey-tools/open-export";
import { readQuestionHeaders } from "./survey-tools/question-headers";
import type { SurveyTool } from "./survey-tools/survey-tool";
import { labelOf, Table } from "./table";

const ROWS_SEARCHED_FOR_HEADER = 30;
const ROWS_SAMPLED = 200;
const MAX_LISTED_COLUMNS = 12;
const RATING_KINDS = [imageRatings, judgements, survey];
const PICK_COLUMNS = ["rater", "from", "pick", "pictures"];

export interface Recognised {
  table: Table;
  /** Null if nothing says what the table is. */
  kind: Kind | null;
  tool?: SurveyTool;
  /** Why it cannot be read as it stands, with the place. */
  problem: string | null;
  /** The keys of `map` that named one of its columns. */
  mapped: string[];
}

/** What the attempts to recognise one grid share. */
interface RecognitionContext {
  grid: Grid;
  options: TableOptions;
  catalogue: Catalogue;
  /** The first rows, with the header. */
  rows: Row[];
  /** The kind that the user named. */
  asked: Kind | undefined;
  exported?: ExportGrid;
}

/** Finds a grid's header, kind and columns, heeding what the user said of them. */
export function recognise(grid: Grid, options: TableOptions, catalogue: Catalogue): Recognised {
  const rows = firstOf(grid.rows(), ROWS_SAMPLED);
  for (const { at, cells } of rows) refuseOverCount(at, cells.length, "columns");
  const context = { grid, options, catalogue, rows, asked: KINDS.find(({ name }) => name === options.as) };
  const exported =
    options.hasHeader === false ? null : openExport(grid, rows.slice(0, ROWS_SEARCHED_FOR_HEADER));
  if (!exported) return recognisePlainTable(context);
  const found = recogniseExport(context, exported);
  if (found.problem === null || (exported.tool && !exported.tool.hasWeakSignature)) return found;
  const plain = recognisePlainTable(context);
  return plain.problem === null || !exported.tool ? plain : found;
}

/** Reads the grid as `kind`. `header` is the index of the header row, or -1 for none. */
function applyKind(
  { grid, options, catalogue, rows, asked, exported }: RecognitionContext,
  kind: Kind | null,
  header: number,
  layout: (string | null)[] = [],
): Recognised {
  const tool = exported?.tool ?? undefined;
  const sample = rows.slice(header + 1);
  const columns = columnsOf(exported ? rows[header]!.cells : namesOf(rows[header], rows[header - 1]), sample);
  for (const column of columns) column.description = exported?.descriptions?.[column.index] || undefined;
  const mapped: string[] = [];
  let ambiguity: string | null = null;
  if (kind) {
    for (const pair of Object.entries(options.map ?? {})) {
      const found = readPair(pair, columns, kind);
      if (!found) continue;
      Object.assign(found.column, { field: found.field, question: found.question, isMapped: true });
      mapped.push(pair[0]);
    }
    const taken = new Set(columns.map(({ field }) => field));
    for (const [index, field] of layout.entries()) if (!taken.has(field)) columns[index]!.field ??= field;
    if (tool) assignToolFields(columns, tool, kind);
    ambiguity = matchByName(columns, kind) ?? repeatedField(columns, kind);
    if (tool && "rating" in kind.fields) assignResponseFields(columns, tool, kind);
    if (header >= 0) kind.markColumns?.(columns, { isAsked: kind === asked && !tool, catalogue });
  }
  const table = new Table(
    grid,
    options,
    rows[header] ?? null,
    rows.slice(0, Math.max(0, header)),
    columns,
    sample,
  );
  return {
    table,
    kind,
    tool,
    mapped,
    problem: ambiguity && `${rows[header]?.at ?? grid.name}: ${ambiguity}`,
  };
}

/** The first of `kinds` that claims the grid, among those that use most of the user's mappings. */
function findClaimingKind(
  context: RecognitionContext,
  kinds: Kind[],
  header: number,
): Recognised | undefined {
  const able = kinds
    .map((kind) => applyKind(context, kind, header))
    .filter(({ kind, table }) => kind!.canRead(table));
  const maxMappedCount = Math.max(...able.map(({ mapped }) => mapped.length));
  return able.find(
    ({ kind, table, mapped }) =>
      mapped.length === maxMappedCount && (context.asked || (kind!.claims?.(table) ?? true)),
  );
}

/** A tool's export holds ratings unless the user names another kind, so that its ratings are never dropped silently. */
function recogniseExport(base: RecognitionContext, exported: ExportGrid): Recognised {
  const { tool, headerIndex } = exported;
  const rows = [...firstOf(exported.rows(), headerIndex + 1), ...sampleExportRows(exported)];
  const context = { ...base, grid: exported, rows, exported };
  const found = findClaimingKind(context, base.asked ? [base.asked] : RATING_KINDS, headerIndex);
  if (found) return found;

  const isLong = findCompoundColumn(rows[headerIndex]!.cells) >= 0;
  const kind = base.asked ?? (isLong ? judgements : survey);
  const unread = applyKind(context, kind, headerIndex);
  const names = listFirst(
    unread.table.columns.filter(({ field }) => !field).map(labelOf),
    MAX_LISTED_COLUMNS,
  );
  const advice =
    kind === survey
      ? `Say which compound and word each question is about (${describeOption("map", "COLUMN=pear tart: pear")}).`
      : `It needs ${kind.needs}. Say which columns hold them (${describeOption("map", "COLUMN=FIELD")}).`;
  const problem = `${exported.name}: cannot tell which columns of this ${tool?.name ?? "survey"} export hold the ratings${names && ` (${names})`}. ${advice}`;
  return { ...unread, problem: unread.problem ?? problem };
}

function recognisePlainTable(context: RecognitionContext): Recognised {
  const { grid, options, catalogue, rows, asked } = context;
  const kinds = asked ? [asked] : KINDS;
  const pairs = Object.entries(options.map ?? {});
  // With a compound and a rater in each row, the lab's export of picks could pass for ratings.
  if (PICK_COLUMNS.every((name) => rows[0]?.cells.includes(name)))
    return {
      ...applyKind(context, null, 0),
      problem: `${grid.name}: these are picks from sweeps, not ratings. Only a release can bring them into a dataset.`,
    };

  // Columns that are given by number alone make any row fit as the header, so then the row itself must look like one.
  const isByNumber =
    pairs.length > 0 && numberedPairs(pairs) === pairs.length && options.hasHeader === undefined;
  const candidates = grid.startsWithHeader
    ? [0]
    : options.hasHeader === false
      ? []
      : possibleHeaders(rows, options).filter(
          (index) => !isByNumber || countKnownNames(rows[index]!.cells) > 0 || looksLikeHeader(rows, options),
        );
  // A title such as "Compounds" looks like a one-column header, so the row that names most fields wins.
  let best: Recognised | undefined;
  for (const header of candidates) {
    // Below a header, a row with numbers is data, whatever words it holds.
    if (best && best.table.columns.length > 1 && rows[header]!.cells.some(isNumber)) continue;
    const found = findClaimingKind(context, kinds, header);
    if (found && (!best || countFields(found) > countFields(best))) best = found;
  }
  const mostNames = Math.max(0, ...candidates.map((index) => countKnownNames(rows[index]!.cells)));
  if (best && (best.table.columns.length > 1 || mostNames < 2)) return best;

  const hasHeader =
    grid.startsWithHeader || options.hasHeader || (options.hasHeader === undefined && mostNames >= 3);
  if (!hasHeader && rows.length > 0) {
    for (const kind of kinds) {
      const layout = kind.withoutHeader?.(rows, catalogue);
      const found = layout && applyKind(context, kind, -1, layout);
      if (found && kind.canRead(found.table) && found.mapped.length >= numberedPairs(pairs)) return found;
    }
    const byNumber = numberedPairs(pairs) > 0 && findClaimingKind(context, kinds, -1);
    if (byNumber) return byNumber;
  }

  const likeliest = candidates.find((index) => countKnownNames(rows[index]!.cells) === mostNames) ?? -1;
  const unread = applyKind(
    context,
    asked ?? null,
    hasHeader || mostNames > 0 || looksLikeHeader(rows, options) ? likeliest : -1,
  );
  return { ...unread, problem: unread.problem ?? describeFailure(unread.table, asked, rows) };
}

const countFields = ({ table }: Recognised): number => table.columns.filter(({ field }) => field).length;
const numberedPairs = (pairs: string[][]): number =>
  pairs.filter((pair) => pair.some((side) => /^#?\d+$/.test(side))).length;

function possibleHeaders(rows: Row[], { map, hasHeader }: TableOptions): number[] {
  // In a list that is all compounds and their parts, `word, count` is one more of them.
  const parts =
    hasHeader || rows.length === 0 ? 0 : (compounds.withoutHeader!(rows, new Catalogue())?.length ?? 0);
  if (parts > 1) return parts === 2 ? [0] : [];

  const mappedNames = new Set(
    Object.entries(map ?? {})
      .flat()
      .map((name) => name.toLowerCase()),
  );
  return rows.slice(0, ROWS_SEARCHED_FOR_HEADER).flatMap(({ cells }, index) => {
    if (cells.some((cell) => isNumber(cell) && /[.,]/.test(cell))) return [];
    if (continuesHeader(rows[index + 1], rows[index])) return [];
    if (index === 0) return [index];
    // In a plain list, `noun compound` or `word` further down is one more entry.
    const isEntry = cells.length === 1 && cells[0]!.includes(" ");
    const known =
      countKnownNames(cells) +
      cells.filter((cell) => !isNumber(cell) && mappedNames.has(cell.toLowerCase())).length;
    const followsTitles = rows.slice(0, index).every((row) => row.cells.length < cells.length);
    const hasQuestions =
      followsTitles && readQuestionHeaders(cells, new Catalogue()).filter(Boolean).length > 1;
    return !isEntry &&
      (known > 1 ||
        hasQuestions ||
        (known === 1 && (followsTitles || /compound|response ?id/i.test(cells.join()))))
      ? [index]
      : [];
  });
}

/** Words above a column of numbers. */
function looksLikeHeader([first, second]: Row[], { hasHeader }: TableOptions): boolean {
  return (
    hasHeader !== false && !!first && !!second && !first.cells.some(isNumber) && second.cells.some(isNumber)
  );
}

function describeFailure(table: Table, asked: Kind | undefined, rows: Row[]): string {
  if (rows.length === 0) return `${table.name}: the file holds no compounds.`;
  const row = table.header ?? rows.reduce((a, b) => (b.cells.length > a.cells.length ? b : a));
  const shown = quoted(row.cells.join(", "));
  if (asked)
    return `${row.at}: found no columns for ${asked.label.toLowerCase()} in ${shown}. It needs ${asked.needs}. Say which columns hold them (${describeOption("map", "COLUMN=FIELD")}, with the fields ${Object.keys(
      asked.fields,
    )
      .filter((name) => !/^(phrase|word\d|scale)-/.test(name))
      .join(", ")}).`;
  return `${row.at}: cannot tell what the columns of ${shown} are. ${table.header ? "Rename them" : ADD_COLUMNS.slice(0, -1)}, or say what they hold (${describeOption("as", "KIND")} and ${describeOption("map", "COLUMN=FIELD")}).`;
}
