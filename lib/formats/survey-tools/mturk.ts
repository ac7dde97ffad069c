import { groupBy } from "@/lib/group-by";
import { firstOf, rowOf } from "../containers/grid";
import { type ExportTable, hasColumns, matchKeys, parseBoolean, type SurveyTool } from "./survey-tool";
import { mapRows, renameColumns } from "./transform-table";

const SAMPLE_ROW_COUNT = 50;
const RADIO_OPTION = /^(Answer\..+)\.(\d+)$/i;
const NUMBERED_COLUMN = /^((?:Input|Answer)\..*?\D)[_.-]?(\d+)$/i;

/** Crowd elements write a radio group as one boolean column per option, such as `Answer.rating.4`. */
function mergeRadioColumns(table: ExportTable): ExportTable {
  const sample = firstOf(table.rows(), SAMPLE_ROW_COUNT);
  const columns = table.header.cells.map((name, index) => {
    const match = RADIO_OPTION.exec(name);
    const isBoolean =
      match &&
      sample.some(({ cells }) => /^\D/.test(cells[index] ?? "") && parseBoolean(cells[index]!) !== undefined);
    return { index, name: isBoolean ? match[1]! : name, option: isBoolean ? match[2] : undefined };
  });
  if (!columns.some(({ option }) => option)) return table;
  const groups = [...groupBy(columns, ({ name, index, option }) => (option ? name : `#${index}`)).values()];
  return mapRows(
    table,
    groups.map(([first]) => first!.name),
    (cells) =>
      groups.map((group) =>
        group
          .flatMap(({ index, option }) =>
            !option ? cells[index]! : parseBoolean(cells[index]!) ? option : [],
          )
          .join("|"),
      ),
  );
}

/** Converts a HIT of several items (`Input.compound1`, `Answer.rating1`, `Input.compound2`, …) to one row per item. */
function splitItems(table: ExportTable): ExportTable {
  const columns = table.header.cells.map((name, index) => {
    const [, stem = name, item] = NUMBERED_COLUMN.exec(name) ?? [];
    return { index, stem, item };
  });
  const items = columns.flatMap(({ stem, item }) => (item && /^Input\.compound$/i.test(stem) ? item : []));
  if (items.length === 0) return table;
  const groups = [...groupBy(columns, ({ stem }) => stem)];
  const indexesByItem = items.map((item) =>
    groups.map(([, group]) => group.find((column) => (column.item ?? item) === item)?.index ?? -1),
  );
  return {
    header: { ...table.header, cells: groups.map(([stem]) => stem) },
    *rows() {
      for (const { at, cells } of table.rows())
        for (const [position, indexes] of indexesByItem.entries()) {
          const row = rowOf(
            `${at}, item ${items[position]}`,
            indexes.map((index) => cells[index] ?? ""),
          );
          if (row) yield row;
        }
    },
  };
}

/** A rejection can be overturned, so its time decides only in a file without `AssignmentStatus`. */
function normalizeColumnNames(table: ExportTable): ExportTable {
  const hasStatus = hasColumns(table.header.cells, "assignmentstatus");
  return renameColumns(table, (name) =>
    name === "RejectionTime" && !hasStatus ? "RejectedAt" : name.replace(/^(Answer\..+)\.label$/i, "$1"),
  );
}

export const mturk: SurveyTool = {
  name: "MTurk",
  matches: (header) =>
    hasColumns(header, "workerid", "hitid|assignmentid|assignmentstatus") ||
    hasColumns(header, "workerid", "approve", "reject"),
  fields: { rater: matchKeys("workerid") },
  statusRules: [
    {
      column: matchKeys("assignmentstatus"),
      getExclusionReason: (cell) =>
        /^(submitted|approved)$/i.test(cell) ? null : /^rejected$/i.test(cell) ? "rejected" : undefined,
    },
    // A requester rejects an assignment by writing the reason in `Reject` and uploading the file.
    {
      column: matchKeys("reject|rejectedat"),
      getExclusionReason: (cell) => (/^(na|nan|false|0)?$/i.test(cell) ? null : "rejected"),
    },
  ],
  metadata: matchKeys(
    "hitid|hittypeid|title|description|keywords|reward|maxassignments|requesterannotation|numberofsimilarhits",
    "(creation|accept|submit|autoapproval|approval|rejection)time|expiration|.*inseconds",
    "assignmentid|requesterfeedback|(lifetime|last30days|last7days)approvalrate|approve",
  ),
  responses: (name) => /^answer\./i.test(name),
  normalize: (table) => splitItems(mergeRadioColumns(normalizeColumnNames(table))),
};
