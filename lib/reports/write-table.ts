import { writeCsv } from "@/lib/formats/write-csv";
import { footnotesOf, formatCell, isFigures } from "./format-cell";
import type { Cell, Column, DataTable } from "./report";

export const TABLE_FORMATS = {
  latex: { title: "LaTeX", write: writeLatex },
  markdown: { title: "Markdown", write: writeMarkdown },
  csv: { title: "CSV", write: (table: DataTable): string => writeCsv(toRecords(table)) },
};

/** The header and the rows as escaped text, with each footnote's mark after its row's first cell. */
export function textRows(
  table: DataTable,
  escape: (text: string) => string,
  mark: (number: number) => string,
): string[][] {
  const footnotes = footnotesOf(table);
  const oneLine = (text: string): string => escape(text.replace(/\s+/g, " "));
  return [
    table.columns.map(({ title }) => oneLine(title)),
    ...table.rows.map(({ cells, footnote }) =>
      cells.map(
        (cell, index) =>
          oneLine(formatCell(cell, table.columns[index]!)) +
          (index === 0 && footnote ? mark(footnotes.indexOf(footnote) + 1) : ""),
      ),
    ),
  ];
}

const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "|": "\\textbar{}",
  "–": "--",
  "−": "$-$",
  "×": "$\\times$",
  ρ: "$\\rho$",
  τ: "$\\tau$",
  α: "$\\alpha$",
  β: "$\\beta$",
  ...Object.fromEntries([..."#$%&_{}"].map((sign) => [sign, `\\${sign}`])),
  ...Object.fromEntries([..."<>"].map((sign) => [sign, `$${sign}$`])),
  // At the start of a row, these would be read as options of the line break before it.
  ...Object.fromEntries([..."[*"].map((sign) => [sign, `{${sign}}`])),
};

const escapeLatex = (text: string): string => [...text].map((sign) => LATEX[sign] ?? sign).join("");

/** Needs the booktabs package. */
function writeLatex(table: DataTable): string {
  const mark = (number: number): string => `\\textsuperscript{${number}}`;
  const [header, ...rows] = textRows(table, escapeLatex, mark).map((cells) => `${cells.join(" & ")} \\\\`);
  const notes = footnotesOf(table).map((note, index) => ` ${mark(index + 1)}${escapeLatex(note)}`);
  return [
    "\\begin{table}",
    "\\centering",
    `\\begin{tabular}{${table.columns.map((column) => (isFigures(column) ? "r" : "l")).join("")}}`,
    ...["\\toprule", header, "\\midrule", ...rows, "\\bottomrule"],
    "\\end{tabular}",
    `\\caption{${escapeLatex(table.title)}.${notes.join("")}}`,
    "\\end{table}\n",
  ].join("\n");
}

const escapeMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>|~&$]/g, "\\$&");

function writeMarkdown(table: DataTable): string {
  const [header, ...rows] = textRows(table, escapeMarkdown, (number) => ` (${number})`);
  const alignments = table.columns.map((column) => (isFigures(column) ? "---:" : "---"));
  const lines = [header!, alignments, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const notes = footnotesOf(table).map((note, index) => `\n(${index + 1}) ${escapeMarkdown(note)}`);
  return `**${escapeMarkdown(table.title)}**\n\n${[...lines, ...notes].join("\n")}\n`;
}

type Field = string | number | null;

/** Unrounded, with a field for each end of an interval and for an estimate's note. A missing figure is an empty field. */
export function toRecords(table: DataTable): Record<string, Field>[] {
  const hasNotes = footnotesOf(table).length > 0;
  return table.rows.map(({ cells, footnote }) => ({
    ...Object.fromEntries(table.columns.flatMap((column, index) => fieldsOf(cells[index]!, column))),
    ...(hasNotes && { Note: footnote ?? null }),
  }));
}

function fieldsOf(cell: Cell, column: Column): [string, Field][] {
  const { title, format } = column;
  if (format !== "interval" && format !== "estimate")
    return [[title, typeof cell === "string" && isFigures(column) ? null : (cell as Field)]];
  const whole = typeof cell === "object" ? cell : null;
  const estimate = whole && "value" in whole ? whole : null;
  const interval = whole && "value" in whole ? whole.interval : whole;
  const ends: [string, Field][] = [
    [`${title} low`, interval?.low ?? null],
    [`${title} high`, interval?.high ?? null],
  ];
  if (format === "interval") return ends;
  // It says on how many compounds, or whether out of fold.
  const note = typeof cell === "string" ? cell : (estimate?.note ?? null);
  return [[title, estimate?.value ?? null], ...ends, [`${title} note`, note]];
}
