import Papa from "papaparse";
import { cleanText } from "@/lib/semantics/spelling";
import { refuse } from "../bundle";
import { stemOf } from "../file-names";
import { refuseOverCount } from "../limits";
import { isMissing, isNumber } from "../numbers";
import { withoutFormulaGuard } from "../write-csv";
import { firstOf, type Grid, type Row, rowOf } from "./grid";

const DELIMITERS = ["\t", ";", ",", "|"];
const ROWS_TRIED = 30;
const CHARACTERS_TRIED = 500_000;
const CHARACTERS_AT_ONCE = 16_384;
/** `pear tart, moon boot, snail lamp` */
const LIST_ON_ONE_LINE = /^\s*(\p{L}+ \p{L}+ ?[,;] ?){2,}\p{L}+ \p{L}+\s*$/u;

/** The header of R's `write.table`: `"compound" "mean"` */
const QUOTED_AND_SPACED = /^"[^"\n]*"( "[^"\n]*")+\n/;

/** CSV, TSV, columns set off by spaces, or a plain list. `countKnown` says how many cells of a row name a column. */
export function delimitedGrid(path: string, text: string, countKnown: (cells: string[]) => number): Grid {
  refuseOverCount(path, countLineEnds(text), "rows");
  const start = text.slice(0, CHARACTERS_TRIED).replace(/\r\n?/g, "\n");
  const mostKnown = (rows: string[][]): number => Math.max(0, ...rows.map(countKnown));
  // The header settles it where there is one: decimal commas can outnumber the semicolons.
  const { delimiter, known } = DELIMITERS.map((delimiter) => {
    const options = { delimiter, preview: ROWS_TRIED, skipEmptyLines: "greedy", fastMode: false } as const;
    const rows = Papa.parse<string[]>(start, options).data;
    return { delimiter, known: mostKnown(rows), divided: rows.filter((cells) => cells.length > 1).length };
  }).sort((a, b) => b.known - a.known || b.divided - a.divided)[0]!;
  const named = { name: path, title: stemOf(path) };
  const dividedBy = (delimiter: string): Grid => ({
    ...named,
    delimiter,
    rows: () => withRowNames(delimitedRows(path, text, delimiter)),
  });
  if (QUOTED_AND_SPACED.test(start)) return dividedBy(" ");

  if (known === 0 && text.length < CHARACTERS_TRIED && LIST_ON_ONE_LINE.test(text))
    return {
      ...named,
      rows: () =>
        text
          .split(/[,;]/)
          .map((entry, index) => ({ at: `${path}, entry ${index + 1}`, cells: [cleanText(entry)] })),
    };

  const lines = firstOf(start.matchAll(/\S.*/g), ROWS_TRIED).map(([line]) => line.trim());
  const spaced = lines.map((line) => line.split(/\s+/));
  const header = spaced.find((cells) => countKnown(cells) > Math.max(known, 1) && !cells.some(isNumber));
  const hasSpacedNumbers =
    lines.filter((line) => /^[^;|]*[^,\s] +[-+]?[\d.,]+$/.test(line)).length * 2 >= lines.length;
  // Other names would not do: `role model` and `head count` start plain lists.
  const namesParts =
    header === spaced[0] && /^(compound )?(modifier head|head modifier|word1 word2)$/i.test(lines[0] ?? "");
  if (header && (hasSpacedNumbers || namesParts))
    return { ...named, delimiter: " ", rows: () => spacedRows(path, text, header.length) };
  return dividedBy(delimiter);
}

/** R's `write.table` numbers the rows and gives that column no header, which shifts all the names. */
function* withRowNames(rows: Generator<Row>): Generator<Row> {
  const start: Row[] = [];
  for (let next; start.length < ROWS_TRIED && !(next = rows.next()).done;) start.push(next.value);
  const [header, ...below] = start;
  if (!header) return;
  const isShifted =
    header.cells.length > 1 &&
    // Only under such a name can a number not be the column's own value.
    /^(compound|modifier|head|word|term)/i.test(header.cells[0]!) &&
    !/(id|no|nr|number|index)$/i.test(header.cells[0]!) &&
    below.length > 0 &&
    new Set(below.map(({ cells }) => cells[0])).size === below.length &&
    below.every(({ cells }) => cells.length === header.cells.length + 1 && /^\d+$/.test(cells[0]!));
  yield isShifted ? { ...header, cells: ["", ...header.cells] } : header;
  yield* below;
  yield* rows;
}

/** Spaces also divide a compound's words, so words beyond the header's width join the first cell. */
function* spacedRows(path: string, text: string, width: number): Generator<Row> {
  for (const { at, cells } of delimitedRows(path, text, "\t")) {
    const words = cells.join(" ").trim().split(/ +/);
    const leading = words.findIndex((word, index) => index > 0 && (isNumber(word) || isMissing(word)));
    const joined = Math.max(1, Math.min(words.length - width + 1, leading));
    yield { at, cells: [words.slice(0, joined).join(" "), ...words.slice(joined)] };
  }
}

/** Parses a stretch at a time, so that only the text and a few hundred rows are in memory. */
function* delimitedRows(path: string, text: string, delimiter: string): Generator<Row> {
  let pending = "";
  let line = 1;
  for (let taken = 0; taken < text.length || pending !== "";) {
    // A row longer than the stretch doubles it.
    let end = taken + Math.max(CHARACTERS_AT_ONCE, pending.length);
    if (text[end - 1] === "\r") end++;
    if (text[end - 1] === "\r" && text[end] === "\n") end++;
    pending += text.slice(taken, end).replace(/\r\n?/g, "\n").replaceAll("\ufeff", "");
    taken = end;

    const rows: Row[] = [];
    let cursor = 0;
    const take = (cells: string[], upTo: number): void => {
      const row = rowOf(`${path}, line ${line}`, cells.map(cleanCell));
      if (row) rows.push(row);
      line += countLineEnds(pending.slice(cursor, upTo));
      cursor = upTo;
    };
    Papa.parse<string[]>(pending, {
      delimiter,
      newline: "\n",
      step: ({ data, errors, meta }, parser) => {
        const mayGoOn = meta.cursor >= pending.length && taken < text.length;
        if (mayGoOn) return parser.abort();
        if (errors.length === 0)
          return take(requoted(data, pending.slice(cursor, meta.cursor), delimiter), meta.cursor);
        // Much tab-separated text is written without quoting, so there a stray mark is just text.
        const lineEnd = pending.indexOf("\n", cursor) + 1 || pending.length;
        const cells = pending.slice(cursor, lineEnd).split("\t");
        if (delimiter !== "\t" || cells.length === 1 || cells[0]!.startsWith('"'))
          refuse(`${path}, line ${line}`, "a quotation mark is not closed where its cell ends.");
        take(cells, lineEnd);
        parser.abort();
      },
    });
    pending = pending.slice(cursor);
    yield* rows;
  }
}

/** After `, "word"` the parser takes the quotation marks for text. */
function requoted(cells: string[], source: string, delimiter: string): string[] {
  if (!source.includes(' "') || !cells.some((cell) => /^ +"/.test(cell))) return cells;
  const tight = source.replace(new RegExp(`(^|[${delimiter}]) +"`, "g"), '$1"');
  const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: "\n" });
  return errors.length === 0 ? data[0]! : cells;
}

/** Takes off the apostrophe that keeps a spreadsheet from running text as a formula. */
function cleanCell(cell: string): string {
  return cleanText(withoutFormulaGuard(cell));
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
