import { groupBy } from "@/lib/group-by";
import { folderOf } from "./file-names";
import type { Recognised } from "./recognise";
import type { Column } from "./table";

/** The field of a column that is to be left out. */
export const IGNORE = "ignore";

const ROWS_SHOWN = 5;
const CELL_LENGTH = 80;
/** A folder with more tables of one shape shows them as one. */
const MOST_SHOWN_APART = 6;

/** How a table, or several of one shape, was understood. */
export interface TablePreview {
  names: string[];
  /** Null if it was not recognised. */
  kind: string | null;
  /** The survey tool that exported it. */
  tool?: string;
  hasHeader: boolean;
  columns: Pick<Column, "name" | "field" | "description" | "question">[];
  rows: string[][];
}

/** Equal for tables of one folder that have the same columns. */
export const shapeOf = ({ table, kind }: Recognised): string =>
  JSON.stringify([
    folderOf(table.name),
    kind?.name,
    table.header?.cells,
    table.columns.flatMap(({ field }) => field ?? []),
  ]);

export function previewTables(tables: Recognised[]): TablePreview[] {
  return [...groupBy(tables, shapeOf).values()]
    .flatMap((alike) => (alike.length > MOST_SHOWN_APART ? [alike] : alike.map((table) => [table])))
    .map((group) => {
      const { table, kind, tool } = group[0]!;
      return {
        names: group.map(({ table }) => table.name),
        kind: kind?.name ?? null,
        tool: tool?.name,
        hasHeader: table.header !== null,
        columns: table.columns.map(({ name, field, description, question }) => ({
          name,
          field: field === IGNORE ? null : field,
          description,
          question,
        })),
        rows: table.sample
          .slice(0, ROWS_SHOWN)
          .map(({ cells }) =>
            cells.map((cell) => (cell.length > CELL_LENGTH ? `${cell.slice(0, CELL_LENGTH)}…` : cell)),
          ),
      };
    });
}
