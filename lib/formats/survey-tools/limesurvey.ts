import { type ExportTable, hasColumns, matchKeys, type SurveyTool } from "./survey-tool";
import { renameColumns } from "./transform-table";

const RESPONSE_ID = "id|responseid|antwortid|iddelaréponse|idderespuesta|idrisposta|iddaresposta";
const SUBMIT_DATE =
  "submitdate|datesubmitted|datumabgeschickt|datedesoumission|fechadeenvío|datainvio|datadeenvio|completed";
const LAST_PAGE = "lastpage|letzteseite|dernièrepage|últimapágina|ultimapagina";
const START_LANGUAGE =
  "startlanguage|startsprache|languededépart|lenguajeinicial|linguainiziale|idiomainicial";

/** Headings are codes, question texts, or both as `code. Text`. */
const CODE_AND_TEXT = /^(\w+(?:\[\w+\])*)\. (.+)$/;

function splitHeadings(table: ExportTable): ExportTable {
  const parts = table.header.cells.map((name) => CODE_AND_TEXT.exec(name));
  if (!parts[0]) return table;
  const descriptions = parts.map((match) => match?.[2] ?? "");
  return { ...renameColumns(table, (name, index) => parts[index]?.[1] ?? name), descriptions };
}

export const limeSurvey: SurveyTool = {
  name: "LimeSurvey",
  matches(header) {
    const names = header.map((name) => name.replace(CODE_AND_TEXT, "$1"));
    return (
      hasColumns(names, RESPONSE_ID, `${LAST_PAGE}|submitdate|datesubmitted`) ||
      hasColumns(names, LAST_PAGE, START_LANGUAGE)
    );
  },
  // The access token is a credential, so it is metadata and never the rater.
  fields: { "response-id": matchKeys(RESPONSE_ID) },
  statusRules: [
    {
      column: matchKeys(SUBMIT_DATE),
      getExclusionReason: (cell) => (/^(n|no|na|n\/a)?$/i.test(cell) ? "unsubmitted" : null),
    },
  ],
  metadata: matchKeys(
    LAST_PAGE,
    START_LANGUAGE,
    "seed|token|accesscode|startdate|datestarted|datestamp|datelastaction|ipaddr|ipaddress|refurl|referrerurl",
    "interviewtime|totaltime|grouptime.*|questiontime.*",
  ),
  normalize: splitHeadings,
};
