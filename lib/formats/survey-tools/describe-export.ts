import { listFirst, plural } from "@/lib/wording";
import type { Reading } from "../reading";
import { labelOf, type Table } from "../table";
import { getSurveyTool } from "./open-export";

const MAX_LISTED_COLUMNS = 5;

/** Notes which tool exported `table`, and which columns it leaves out by design. */
export function describeExport(table: Table, reading: Reading): void {
  const tool = getSurveyTool(table.grid);
  if (tool) {
    const metadata = table.columnsOf("metadata");
    const names = listFirst(metadata.map(labelOf), MAX_LISTED_COLUMNS);
    const excluded =
      metadata.length > 0 ? ` Left out ${plural(metadata.length, "column")} of metadata: ${names}.` : "";
    reading.tally(
      `tool ${tool.name}`,
      table.name,
      (_, tables) => `Read as an export from ${tool.name}: ${tables}.${excluded}`,
    );
  }
  for (const { name, description } of table.columnsOf("check"))
    reading.leaveOut("column", "of attention checks or practice questions", description || name);
}
