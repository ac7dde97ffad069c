import type { Grid, Row } from "../containers/grid";
import { COMPOUND_FIELDS, headerKey } from "../kinds/column-names";
import { expandJsonCells } from "./json-cells";
import { SURVEY_TOOLS } from "./registry";
import { type ExportTable, matchKeys, type SurveyTool } from "./survey-tool";

/** A grid that has been converted to one header row above plain data rows. */
export interface ExportGrid extends Grid {
  /** Null for a table of no known tool that holds answers as JSON. */
  tool: SurveyTool | null;
  /** The number of title rows above the header. */
  headerIndex: number;
  descriptions?: string[];
}

const isAnswerColumn = matchKeys(
  "responses?|answers?|ratings?|judge?ments?|results?|annotations?|labels?|scores?|values?|data|output",
);

export function getSurveyTool(grid: Grid): SurveyTool | null {
  return (grid as Partial<ExportGrid>).tool ?? null;
}

/** The index of the column whose name most surely marks the compound, or -1. */
export function findCompoundColumn(names: string[]): number {
  const keys = names.map(headerKey);
  const indexes = COMPOUND_FIELDS.compound!.signs.map(({ name }) => keys.findIndex((key) => name.test(key)));
  return indexes.find((index) => index >= 0) ?? -1;
}

function detectTool(firstRows: Row[]): { tool: SurveyTool | null; headerIndex: number } {
  for (const [headerIndex, { cells }] of firstRows.entries()) {
    const tool = SURVEY_TOOLS.find((tool) => tool.matches(cells, firstRows[headerIndex + 1]?.cells ?? []));
    if (tool) return { tool, headerIndex };
  }
  return { tool: null, headerIndex: 0 };
}

/** Converts `grid` if one of `firstRows` has a tool's signature or its answers are JSON. Otherwise returns null. */
export function openExport(grid: Grid, firstRows: Row[]): ExportGrid | null {
  const { tool, headerIndex } = detectTool(firstRows);
  const header = firstRows[headerIndex];
  if (!header) return null;
  const source: ExportTable = {
    header,
    *rows() {
      let skipCount = headerIndex + 1;
      // Concatenated downloads repeat the header.
      for (const row of grid.rows())
        if (skipCount-- <= 0 && !header.cells.every((name, index) => name === row.cells[index])) yield row;
    },
  };
  const normalized = tool?.normalize?.(source, grid) ?? source;
  const table = expandJsonCells(
    normalized,
    tool ? (name) => !tool.metadata(name) : isAnswerColumn,
    findCompoundColumn(normalized.header.cells),
  );
  if (!tool && table === source) return null;
  // PCIbex starts with comments.
  const titles = firstRows.slice(0, headerIndex).filter(({ cells }) => !cells[0]!.startsWith("#"));
  return {
    ...grid,
    tool,
    headerIndex: titles.length,
    descriptions: table.descriptions,
    *rows() {
      yield* titles;
      yield table.header;
      yield* table.rows();
    },
  };
}
