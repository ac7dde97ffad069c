import { cleanText } from "@/lib/semantics/spelling";
import { type Grid, type Row, rowOf } from "../containers/grid";
import { refuseOverCount } from "../limits";
import { type ExportTable, hasColumns, matchKeys, type SurveyTool } from "./survey-tool";

const COLUMN_COMMENT = /^# (?:Col\. )?(\d{1,4})[.:] (.+?)\.?[,;]*$/;
const GROUP_LINE_COMMENT = /^# Line (\d+):/;
const RECEPTION_TIME = "resultsreceptiontime|timeresultswerereceived";
const IP_HASH = "md5hashofparticipantsipaddress";
const SUBMISSION_COLUMN = "Submission";
/** Together these identify one element of one trial. */
const isElementKey = matchKeys(
  RECEPTION_TIME,
  IP_HASH,
  "ordernumberofitem|itemnumber|pennelement(type|name)|parameter",
);

interface ResultRecord {
  at: string;
  values: Map<string, string>;
}

/** The server percent-encodes commas, line breaks and percent signs instead of quoting cells. */
const decodeCell = (cell: string): string =>
  cleanText(cell.replace(/%(2C|0A|25)/gi, (escape) => decodeURIComponent(escape)));

/** Comments name the columns of the rows below them. A later comment may redefine only some of the columns. */
function* readRecords(grid: Grid): Generator<ResultRecord> {
  // Ibex controllers write cycles of rows, with one layout for each row of the cycle.
  let layouts: string[][] = [[]];
  let [layoutIndex, rowIndex] = [0, 0];
  for (const { at, cells } of grid.rows()) {
    const line = cells.join(grid.delimiter ?? ",");
    if (!line.startsWith("#")) {
      const names = layouts[rowIndex++ % layouts.length]!;
      // Comment lines can mislead the detection of the delimiter.
      const values = cells[0]!.includes(",") ? line.split(",") : cells;
      yield {
        at,
        values: new Map(names.flatMap((name, index) => [[name, decodeCell(values[index] ?? "")] as const])),
      };
      continue;
    }
    rowIndex = 0;
    if (/^# (Columns|The lines) below this comment/.test(line)) [layouts, layoutIndex] = [[[]], 0];
    if (GROUP_LINE_COMMENT.test(line) && layouts[layoutIndex]!.length > 0) layoutIndex = layouts.push([]) - 1;
    const [, number, name] = COLUMN_COMMENT.exec(line) ?? [];
    if (!name) continue;
    const layout = layouts[layoutIndex]!;
    layout.length = Number(number) - 1;
    layout.push(name);
  }
}

function convertComments(table: ExportTable, grid: Grid): ExportTable {
  const isCommented = table.header.cells[0]!.startsWith("#");
  function* listRecords(): Generator<ResultRecord> {
    if (isCommented) yield* readRecords(grid);
    else
      for (const { at, cells } of table.rows())
        yield { at, values: new Map(table.header.cells.map((name, index) => [name, cells[index] ?? ""])) };
  }
  const nameSet = new Set<string>();
  for (const { at, values } of listRecords()) {
    for (const name of values.keys()) nameSet.add(name);
    refuseOverCount(at, nameSet.size, "columns");
  }
  const names = [...nameSet];
  const submissionColumns = names.filter(matchKeys(RECEPTION_TIME, IP_HASH));
  const keyColumns = nameSet.has("PennElementName") ? names.filter(isElementKey) : [];
  return {
    header: { at: table.header.at, cells: [SUBMISSION_COLUMN, ...names] },
    *rows() {
      let previous: { key: string; row: Row } | undefined;
      for (const { at, values } of listRecords()) {
        const getCell = (name: string): string => (values.get(name) ?? "").replace(/^(NULL|undefined)$/, "");
        const submission = submissionColumns.map((name) => getCell(name).slice(0, 10)).join("-");
        const row = rowOf(at, [submission, ...names.map(getCell)]);
        if (!row) continue;
        // A scale can log every click in turn. The last one is the answer.
        const key = keyColumns.length > 0 ? keyColumns.map(getCell).join() : at;
        if (previous && previous.key !== key) yield previous.row;
        previous = { key, row };
      }
      if (previous) yield previous.row;
    },
  };
}

export const pcIbex: SurveyTool = {
  name: "PCIbex",
  matches: (header) =>
    /^# (Columns below this comment|The lines below this comment|Results on )/.test(header[0]!) ||
    hasColumns(header, IP_HASH, "pennelementtype"),
  logsAllScreens: true,
  // Participants in one room share an IP address, so the hash alone does not identify them.
  fields: { "response-id": (name) => name === SUBMISSION_COLUMN, rater: matchKeys("id") },
  statusRules: [
    {
      column: matchKeys("parameter"),
      marksNonItems: true,
      getExclusionReason: (cell) =>
        /^(choice|selected|selection|pressedkey|final)?$/i.test(cell)
          ? null
          : "an event other than a response",
    },
  ],
  metadata: matchKeys(
    RECEPTION_TIME,
    IP_HASH,
    "controllername|ordernumberofitem|itemnumber|(inner)?elementnumber|(latinsquare)?group",
    "pennelementtype|eventtime|comments|timetakentoanswer|whetherornotanswerwascorrect.*",
  ),
  responses: matchKeys("value|answer"),
  elementNames: matchKeys("pennelementname"),
  normalize: convertComments,
};
