// The few parts of ECMA-376 that a plain table needs, streamed. write-excel-file holds a whole sheet in
// memory, which for a million judgements is over 2 GB.
import { type Cell, inChunks, type OutputTable } from "./write-table";
import { writeZip, type ZipEntry } from "./write-zip";

/** Excel's limit, less the header. */
const ROWS_A_SHEET = 1_048_575;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

// Style 1 is the bold header, and style 2 the format "Text", under which even an edited `=1+1` stays text.
const STYLES = `<styleSheet xmlns="${MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

/** Text is never a formula. Rows that do not fit go on further sheets. */
export function writeXlsx(
  { name, columns, rows }: OutputTable,
  rowsASheet = ROWS_A_SHEET,
): AsyncGenerator<Uint8Array> {
  const sheets = (rows.length === 0 ? [[]] : [...inChunks(rows, rowsASheet)]).map((part, index) => ({
    id: index + 1,
    title: index === 0 ? name : `${name} ${index + 1}`,
    path: `worksheets/sheet${index + 1}.xml`,
    content: writeSheet(columns, part),
  }));
  const each = (write: (sheet: (typeof sheets)[number]) => string): string => sheets.map(write).join("");
  const part = (path: string, xml: string): ZipEntry => ({ path, content: [XML + xml] });
  const override = (path: string, type: string): string =>
    `<Override PartName="/xl/${path}" ContentType="${TYPE}.${type}+xml"/>`;
  const relation = (id: number, type: string, target: string): string =>
    `<Relationship Id="rId${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const relations = (list: string): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list}</Relationships>`;

  return writeZip([
    part(
      "[Content_Types].xml",
      `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${override("workbook.xml", "sheet.main")}${override("styles.xml", "styles")}${each(({ path }) => override(path, "worksheet"))}</Types>`,
    ),
    part("_rels/.rels", relations(relation(1, "officeDocument", "xl/workbook.xml"))),
    part(
      "xl/workbook.xml",
      `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${each(({ id, title }) => `<sheet name="${escaped(title)}" sheetId="${id}" r:id="rId${id}"/>`)}</sheets></workbook>`,
    ),
    part(
      "xl/_rels/workbook.xml.rels",
      relations(
        each(({ id, path }) => relation(id, "worksheet", path)) +
          relation(sheets.length + 1, "styles", "styles.xml"),
      ),
    ),
    part("xl/styles.xml", STYLES),
    ...sheets.map(({ path, content }) => ({ path: `xl/${path}`, content })),
  ]);
}

function* writeSheet(columns: string[], rows: OutputTable["rows"]): Generator<string> {
  const letters = columns.map((_, index) => lettersOf(index));
  let number = 0;
  const writeRow = (cells: (Cell | undefined)[]): string =>
    `<row r="${++number}">${cells.map((cell, index) => writeCell(cell, letters[index]! + number, number === 1)).join("")}</row>`;

  yield `${XML}<worksheet xmlns="${MAIN}"><dimension ref="A1:${letters.at(-1)}${rows.length + 1}"/><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols><col min="1" max="${columns.length}" width="18" customWidth="1"/></cols><sheetData>${writeRow(columns)}`;
  for (const chunk of inChunks(rows))
    yield chunk.map((row) => writeRow(columns.map((column) => row[column]))).join("");
  yield "</sheetData></worksheet>";
}

function writeCell(cell: Cell | undefined, address: string, isHeader: boolean): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "boolean") return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  const space = cell === cell.trim() ? "" : ' xml:space="preserve"';
  return `<c r="${address}" s="${isHeader ? 1 : 2}" t="inlineStr"><is><t${space}>${escaped(cell)}</t></is></c>`;
}

function lettersOf(index: number): string {
  return (index < 26 ? "" : lettersOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** What XML cannot hold is written `_x0007_`, and so is the underscore of text that looks like that. */
function escaped(text: string): string {
  return text.replace(
    /[&<>"\ufffe\uffff]|[^\P{Cc}\t\n]|_(?=x[0-9a-fA-F]{4})/gu,
    (found) => ENTITIES[found] ?? `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
}
