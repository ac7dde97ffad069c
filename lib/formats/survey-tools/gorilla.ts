import { type Row, rowOf } from "../containers/grid";
import { refuseOverCount } from "../limits";
import { type ExportTable, hasColumns, matchKeys, type SurveyTool } from "./survey-tool";
import { renameColumns } from "./transform-table";

const isPrivateId = matchKeys("participantprivateid");
const isPublicId = matchKeys("participantpublicid");
const isStatus = matchKeys("participantstatus");
const NOT_A_RESPONSE = "an event other than a response";

/** Converts a long questionnaire export, which has a row per answer, to a row per participant. */
function pivotQuestionnaire(table: ExportTable): ExportTable {
  const names = table.header.cells;
  const findColumn = (pattern: string): number => names.findIndex(matchKeys(pattern));
  const [question, key, response] = ["questionkey|question", "key", "response"].map(findColumn) as [
    number,
    number,
    number,
  ];
  const isQuestionnaire = hasColumns(names, "questionkey") || hasColumns(names, "question", "key");
  if (!isQuestionnaire || response < 0) return table;

  const retained = [names.findIndex(isPrivateId), names.findIndex(isStatus)].filter((index) => index >= 0);
  const header = retained.map((index) => names[index]!);
  const columnIndexes = new Map<string, number>();
  const participants = new Map<string, Row>();
  for (const { at, cells } of table.rows()) {
    const [id = "", text = "", part = ""] = [retained[0]!, question, key].map((index) => cells[index]);
    // "Quantised" rows repeat an answer as its position among the options, counted from 1.
    const name = /^(value)?$/.test(part) ? text : `${text} [${part}]`;
    if (id === "" || text === "" || /quantised\]?$|^(BEGIN|END) QUESTIONNAIRE$/.test(name)) continue;
    if (!columnIndexes.has(name)) columnIndexes.set(name, header.push(name) - 1);
    if (!participants.has(id))
      participants.set(id, { at, cells: retained.map((index) => cells[index] ?? "") });
    refuseOverCount(at, header.length * participants.size, "cells");
    participants.get(id)!.cells[columnIndexes.get(name)!] = cells[response] ?? "";
  }
  const rows = [...participants.values()].flatMap(
    ({ at, cells }) =>
      rowOf(
        at,
        Array.from(cells, (cell = "") => cell),
      ) ?? [],
  );
  return { header: { ...table.header, cells: header }, rows: () => rows };
}

export const gorilla: SurveyTool = {
  name: "Gorilla",
  matches: (header) =>
    header.some(isPrivateId) || (header.some(isPublicId) && hasColumns(header, "eventindex")),
  logsAllScreens: true,
  fields: { rater: isPrivateId, "response-id": isPublicId },
  statusRules: [
    {
      column: isStatus,
      getExclusionReason: (cell) =>
        /^(completed?)?$/i.test(cell) ? null : /^reject/i.test(cell) ? "rejected" : "unfinished",
    },
    // Task Builder 1. Only the end value of a slider is the answer.
    {
      column: matchKeys("zonetype"),
      marksNonItems: true,
      getExclusionReason: (cell) => (/^response_(?!slider_(?!endValue))/i.test(cell) ? null : NOT_A_RESPONSE),
    },
    // Task Builder 2. Task Builder 1 leaves this column blank.
    {
      column: matchKeys("responsetype"),
      marksNonItems: true,
      getExclusionReason: (cell) => (/^(action|continue|info|timedout)$/i.test(cell) ? NOT_A_RESPONSE : null),
    },
  ],
  metadata: matchKeys(
    "eventindex|(utc|local)(timestamp|timezone|date|dateandtime)|experiment(id|version)|treenodekey|repeatkey|scheduleid",
    "participant.+|checkpoint.*|room(id|order)|task(name|version)|(randomiser|branch|counterbalance|order)\\w{4}",
    "(current)?spreadsheet(name|row)?|trialnumber|screen(number|id|counter)|reaction(time|onset)|response(onset|duration)",
    "attempt|correct|incorrect|dishonest|[xy]coordinate|timedout|randomise.+|object(id|number)|componentname|answer|.*quantised",
  ),
  responses: matchKeys("response"),
  elementNames: matchKeys("zonename|objectname|screenname|screen"),
  normalize: (table) =>
    pivotQuestionnaire(renameColumns(table, (name) => name.replace(/^Spreadsheet: /, ""))),
};
