import { cleanText } from "@/lib/semantics/spelling";
import type { Row } from "../containers/grid";
import { hashTexts } from "./hash-texts";
import { type ExportTable, hasColumns, matchKeys, type SurveyTool } from "./survey-tool";
import { mapRows, stringifyNestedValues } from "./transform-table";

const SESSION_COLUMN = "session";
const isSessionId = matchKeys("runid|sessionid");

const hasSignature = (header: string[]): boolean =>
  hasColumns(header, "trialtype", "trialindex|timeelapsed|internalnodeid|rt");

/** jsPsych records no participant id by itself. A session ends where `trial_index` restarts, and is named by a hash of its rows. */
function addSessionColumn(table: ExportTable): ExportTable {
  const names = table.header.cells;
  if (names.some(isSessionId)) return table;
  const trialIndexColumn = names.findIndex(matchKeys("trialindex"));
  const elapsedColumn = names.findIndex(matchKeys("timeelapsed"));
  const getTrialIndex = (row: Row | undefined): number => Number(row?.cells[trialIndexColumn] || NaN);
  function labelSession(rows: Row[]): Row[] {
    // Integer milliseconds are unchanged when a spreadsheet saves the file.
    const timings = rows.map(({ cells }) => `${cells[elapsedColumn] ?? cells.join()}\n`);
    const id = `session ${hashTexts(timings, 12)}`;
    return rows.map(({ at, cells }) => ({
      at,
      cells: [...names.map((_, index) => cells[index] ?? ""), id, ...cells.slice(names.length)],
    }));
  }
  return {
    header: { ...table.header, cells: [...names, SESSION_COLUMN] },
    *rows() {
      let session: Row[] = [];
      for (const row of table.rows()) {
        if (getTrialIndex(row) <= getTrialIndex(session.at(-1))) {
          yield* labelSession(session);
          session = [];
        }
        session.push(row);
      }
      yield* labelSession(session);
    },
  };
}

function stripStimulusMarkup(table: ExportTable): ExportTable {
  const column = table.header.cells.indexOf("stimulus");
  if (column < 0) return table;
  return mapRows(table, table.header.cells, (cells) =>
    cells.with(column, cleanText(cells[column]!.replace(/<[^<>]*>/g, " "))),
  );
}

const hasRaterColumn = (header: string[]): boolean =>
  hasColumns(header, "(subject|subj|participant|worker|rater)(id|nr|code)?|prolific(p?id)|pid");

export const jsPsych: SurveyTool = {
  name: "jsPsych",
  matches: hasSignature,
  logsAllScreens: true,
  fields: { "response-id": (name) => isSessionId(name) || name === SESSION_COLUMN },
  metadata: matchKeys(
    "rt|trialindex|timeelapsed|internalnodeid|pluginversion|questionorder|viewhistory|sliderstart|studyid",
    "success|timeout|failed(images|audio|video)",
  ),
  // Version 6 used `responses` and `button_pressed`.
  responses: matchKeys("responses?|buttonpressed"),
  normalize: (table) =>
    stripStimulusMarkup(hasRaterColumn(table.header.cells) ? table : addSessionColumn(table)),
  flattenJson: (entries) =>
    "trial_type" in entries[0]! && hasSignature(Object.keys(entries[0]))
      ? entries.map(stringifyNestedValues)
      : null,
};
