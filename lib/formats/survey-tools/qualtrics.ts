import { firstOf, type Row } from "../containers/grid";
import { type ExportTable, hasColumns, matchKeys, parseBoolean, type SurveyTool } from "./survey-tool";
import { filterRows } from "./transform-table";

/** A numeric Status is a sum of flags. Imported (4), offline (16) and EX (32) responses count. */
const STATUS_FLAGS = [
  { flag: 8, label: /spam/i, reason: "spam" },
  { flag: 1, label: /preview|vorschau|aperçu|vista previa|anteprima|visualiza/i, reason: "a preview" },
  { flag: 2, label: /test|prueba/i, reason: "test data" },
];
const MAX_STATUS_CODE = 63;
const REAL_RESPONSE = /\bip\b|ipaddress|import|offline|^(ex|normal)?$/i;

const STANDARD_COLUMN = /^(ResponseId|StartDate|EndDate|RecordedDate|IPAddress|Duration \(in seconds\))$/;
/** The position at which a randomised question or option was shown. */
const DISPLAY_ORDER_COLUMN = /_DO(_|$)/;

const isMetadata = matchKeys(
  "enddate|recordeddate|ipaddress|progress|durationinseconds|userlanguage|responseset|name",
  "recipient(last|first)name|external(data)?reference|location(latitude|longitude|accuracy)",
  "q(recaptcha|relevantid|ballotbox|duplicate|totalduration).*|.*(firstclick|lastclick|pagesubmit|clickcount)",
);
const isDateColumn = matchKeys("startdate|enddate|recordeddate");
const isResponseId = matchKeys("responseid");
const isImportIdRow = (row: Row | undefined): boolean =>
  row?.cells.some((cell) => /^\{["']ImportId/.test(cell)) ?? false;
const isLegacyHeader = (header: string[]): boolean => header[0] === "V1" && header[1] === "V2";

/** An export has up to three header rows: column names, question texts and import ids. */
function mergeHeaderRows(table: ExportTable): ExportTable {
  const names = table.header.cells;
  const [second, third] = firstOf(table.rows(), 2);
  const hasDescriptions =
    second !== undefined &&
    !isImportIdRow(second) &&
    (isImportIdRow(third) ||
      second.cells.some(isResponseId) ||
      names.some((name, index) => isDateColumn(name) && /^\D+$/.test(second.cells[index] ?? "")));
  const descriptions = hasDescriptions ? second.cells : undefined;
  const isHeaderRow = (row: Row): boolean =>
    isImportIdRow(row) || (descriptions?.every((text, index) => text === row.cells[index]) ?? false);
  // The legacy format names its metadata columns V1 to V10, and gives their meaning in the second row.
  const cells = names.map((name, index) =>
    isLegacyHeader(names) && /^V\d+$/.test(name) ? (descriptions?.[index] ?? name) : name,
  );
  return {
    ...filterRows(table, (row) => !isHeaderRow(row)),
    header: { ...table.header, cells },
    descriptions,
  };
}

export const qualtrics: SurveyTool = {
  name: "Qualtrics",
  matches: (header, nextRow) =>
    hasColumns(header, "responseid", "startdate|recordeddate|responsetype|finished|distributionchannel") ||
    hasColumns(header, "startdate", "recordeddate|distributionchannel|finished") ||
    // Labs delete columns before sharing a file, and Status is read wrongly without this profile.
    (header.includes("Status") && header.some((name) => STANDARD_COLUMN.test(name))) ||
    ((header.includes("ResponseId") || isLegacyHeader(header)) && nextRow.some(isResponseId)),
  fields: {
    "response-id": isResponseId,
    email: matchKeys("recipientemail|emailaddress"),
    timestamp: matchKeys("startdate"),
  },
  statusRules: [
    {
      column: matchKeys("status|responsetype"),
      getExclusionReason(cell) {
        const code = /^\d+$/.test(cell) ? Number(cell) : null;
        const match = STATUS_FLAGS.find(({ flag, label }) =>
          code === null ? label.test(cell) : code & flag,
        );
        const isKnown = code === null ? REAL_RESPONSE.test(cell) : code <= MAX_STATUS_CODE;
        return match?.reason ?? (isKnown ? null : undefined);
      },
    },
    {
      column: matchKeys("distributionchannel"),
      getExclusionReason: (cell) =>
        /^preview$/i.test(cell) ? "a preview" : /^test$/i.test(cell) ? "test data" : null,
    },
    {
      column: matchKeys("finished"),
      getExclusionReason(cell) {
        const isFinished = parseBoolean(cell);
        return isFinished === undefined ? undefined : isFinished ? null : "unfinished";
      },
    },
  ],
  metadata: (name) => isMetadata(name) || DISPLAY_ORDER_COLUMN.test(name),
  normalize: mergeHeaderRows,
};
