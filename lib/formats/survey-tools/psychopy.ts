import { type ExportTable, hasColumns, matchKeys, type SurveyTool } from "./survey-tool";
import { mapRows } from "./transform-table";

const LOOP_COUNTER = /\.this(RepN|TrialN|N|Index)$/;
const isSessionMetadata = matchKeys("expname|expstart|psychopyversion|framerate|session|os|notes|thisrowt");

/** A keyboard response is a key name, or a list of them: `4`, `num_4` or `['4']`. */
function convertKeyNames(table: ExportTable): ExportTable {
  const names = table.header.cells;
  const isKeyColumn = names.map((name) => name.endsWith(".keys"));
  if (!isKeyColumn.includes(true)) return table;
  return mapRows(table, names, (cells) =>
    cells.map((cell, index) =>
      isKeyColumn[index] ? cell.replace(/^(?:\[['"])?(?:num_?)?(\d)(?:['"]\])?$/, "$1") : cell,
    ),
  );
}

export const psychoPy: SurveyTool = {
  name: "PsychoPy",
  matches: (header) =>
    header.some((name) => LOOP_COUNTER.test(name)) || hasColumns(header, "psychopyversion"),
  logsAllScreens: true,
  // `date` is the session's start time, to the millisecond in recent versions.
  fields: { rater: matchKeys("participant"), "response-id": matchKeys("date") },
  statusRules: [
    // A loop's counters are filled only in the rows of that loop.
    {
      column: (name) => LOOP_COUNTER.test(name) && /prac|train|warm|example|demo/i.test(name),
      marksNonItems: true,
      getExclusionReason: (cell) => (/^(na)?$/i.test(cell) ? null : "part of a practice loop"),
    },
  ],
  metadata: (name) =>
    LOOP_COUNTER.test(name) ||
    /\.(started|stopped|rt|duration|corr|history|ran)$/.test(name) ||
    isSessionMetadata(name),
  responses: (name) => /\.(response|keys)$/.test(name),
  normalize: convertKeyNames,
};
