import { LabError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { wordsOf } from "@/lib/semantics/spelling";
import { quoted } from "@/lib/wording";
import type { Grid } from "./containers/grid";
import { fileNameOf, folderOf, stemOf } from "./file-names";
import type { ReadingOptions } from "./import-options";
import { KINDS } from "./kinds/registry";
import { applyLanguageColumns } from "./language-column";
import { removeNonDataRows } from "./prepare-rows";
import type { Reading } from "./reading";
import { type Recognised, recognise } from "./recognise";
import { labelOf } from "./table";
import { IGNORE, previewTables, shapeOf, type TablePreview } from "./table-preview";
import { applyWhere } from "./where-filter";

const COLUMNS_NAMED = 12;

export interface OpenedGrid {
  grid: Grid;
  /** It came with others in a folder, zip or workbook, so the user did not name it. */
  isPacked: boolean;
}

/** Recognises the grids and reads them into the bundle. `show` hears how they were understood, even if reading fails. */
export function readTables(
  grids: OpenedGrid[],
  options: ReadingOptions,
  reading: Reading,
  { hasOtherData, show }: { hasOtherData: boolean; show?: (tables: TablePreview[]) => void },
): void {
  const own = new Map(
    (options.tables ?? []).flatMap(({ names, ...rest }) => names.map((name) => [name, rest] as const)),
  );
  const tables = grids.map(({ grid, isPacked }) => {
    const { skip = false, ...chosen } = own.get(grid.name) ?? {};
    return {
      ...recognise(grid, { ...options, ...chosen }, reading.catalogue),
      isPacked,
      skip,
      isChosen: Object.keys(chosen).length > 0,
    };
  });
  // A folder or workbook may hold notes beside its data. But one of a series that cannot be read is a fault,
  // since a gold made from the rest would look complete.
  const seriesOf = ({ table: { name } }: Recognised): string =>
    folderOf(name) + fileNameOf(name).slice(stemOf(name).length);
  const series = groupBy(
    tables.filter(({ kind }) => kind?.name === "judgements"),
    seriesOf,
  );
  const isOfSeries = (found: Recognised): boolean =>
    found.table.columns.length > 1 &&
    (series.get(seriesOf(found))?.length ?? 0) > 1 &&
    !found.table.name.includes(", sheet ");
  const isAside = (found: (typeof tables)[number]): boolean =>
    found.isPacked && !found.isChosen && !isPlainlyData(found) && !isOfSeries(found);
  const wanted = tables.filter((found) => !found.skip && !isAside(found));
  const read = wanted.length > 0 || hasOtherData ? wanted : tables.filter(({ skip }) => !skip);
  show?.(
    previewTables(
      tables.map((found) => (read.includes(found) || found.skip ? found : { ...found, kind: null })),
    ),
  );

  const problem = read.find(({ problem }) => problem !== null)?.problem;
  if (problem) throw new LabError("invalid", problem);
  const unmapped = Object.entries(options.map ?? {}).find(
    ([key]) => !tables.some(({ mapped }) => mapped.includes(key)),
  );
  if (unmapped && tables.length > 0) {
    const { table, kind } = read[0] ?? tables[0]!;
    throw new LabError(
      "invalid",
      `${table.name}: cannot map ${quoted(unmapped.join("="))}. The columns are ${table.columns.map(labelOf).join(", ")}, and the fields are ${[...Object.keys(kind?.fields ?? {}), IGNORE].join(", ")}.`,
    );
  }

  if (options.where?.length && read.length === 0)
    throw new LabError(
      "invalid",
      "Rows can be filtered only in tables, and this import has none. A release is imported whole.",
    );

  for (const found of tables)
    if (!read.includes(found))
      reading.leaveOut(
        "table",
        found.skip ? "as you chose" : "whose columns were not recognised",
        found.table.name,
      );
  noteWhatIsLeftOut(read, reading);
  const filtered = applyWhere(
    read.map(({ table }) => table),
    reading,
  ).map((table) => table && removeNonDataRows(table, reading));
  applyLanguageColumns(
    filtered.filter((table) => table !== null),
    reading,
  );
  for (const kind of KINDS.toSorted((a, b) => a.turn - b.turn)) {
    const ofKind = filtered.flatMap((table, index) => (table && read[index]!.kind === kind ? [table] : []));
    if (ofKind.length > 0) kind.read(ofKind, reading);
  }
}

/** Any text at all is a plain list by its shape, so there most lines must have two words. */
function isPlainlyData({ kind, table }: Recognised): boolean {
  if (!kind?.canRead(table)) return false;
  if (kind.name !== "compounds" || table.header || table.columns.length > 1) return true;
  return (
    table.sample.filter(({ cells }) => wordsOf(cells[0]!.replaceAll("_", " ")).length === 2).length * 2 >
    table.sample.length
  );
}

function noteWhatIsLeftOut(tables: Recognised[], reading: Reading): void {
  for (const { table } of tables) {
    const lastJoinsHeader = table.columns.some(({ name, index }) => name !== table.header?.cells[index]);
    for (const { at, cells } of lastJoinsHeader ? table.titles.slice(0, -1) : table.titles)
      reading.note(`${at}: left out ${quoted(cells.join(" "))}, which stands above the header.`);
  }

  for (const alike of groupBy(tables, shapeOf).values()) {
    const { name, header } = alike[0]!.table;
    const columns = alike
      .flatMap(({ table }) => table.columns)
      .filter(
        ({ field, name, sample }) => (!field || field === IGNORE) && (sample.length > 0 || name !== ""),
      );
    const unused = [...new Set(columns.sort((a, b) => a.index - b.index).map(labelOf))];
    if (unused.length === 0) continue;
    const others = alike.length > 1 ? ` and ${alike.length - 1} more` : "";
    const lead =
      header && columns.some(({ name }) => name !== "")
        ? unused.length === 1
          ? "the column "
          : "the columns "
        : "";
    const more = unused.length > COLUMNS_NAMED ? ` and ${unused.length - COLUMNS_NAMED} more` : "";
    reading.note(`${name}${others}: left out ${lead}${unused.slice(0, COLUMNS_NAMED).join(", ")}${more}.`);
  }
}
