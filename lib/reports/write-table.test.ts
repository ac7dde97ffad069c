import { expect, test } from "vitest";
import { tableOfChart } from "./chart-table";
import { TABLE_FORMATS, toRecords } from "./write-table";

const table = {
  title: "50% of ρ",
  columns: [{ title: "Method" }, { title: "ρ", format: "estimate" }, { title: "p", format: "p" }],
  rows: [
    {
      cells: ["=a_b & \\c|{d}", { value: -0.125, interval: { low: -0.5, high: 0.25 } }, 1e-9],
      footnote: "In sample.",
    },
    { cells: ["[flat]", "constant scores", null] },
  ],
};

test("LaTeX uses booktabs and keeps a label as text", () => {
  expect(TABLE_FORMATS.latex.write(table)).toBe(String.raw`\begin{table}
\centering
\begin{tabular}{lrr}
\toprule
Method & $\rho$ & p \\
\midrule
=a\_b \& \textbackslash{}c\textbar{}\{d\}\textsuperscript{1} & $-$0.13 ($-$0.50 to 0.25) & $<$ 0.001 \\
{[}flat] & constant scores & -- \\
\bottomrule
\end{tabular}
\caption{50\% of $\rho$. \textsuperscript{1}In sample.}
\end{table}
`);
});

test("Markdown keeps a label in its cell", () => {
  expect(TABLE_FORMATS.markdown.write(table).split("\n").slice(3, 8)).toEqual([
    "| --- | ---: | ---: |",
    String.raw`| =a\_b \& \\c\|{d} (1) | −0.13 (−0.50 to 0.25) | \< 0.001 |`,
    String.raw`| \[flat\] | constant scores | – |`,
    "",
    "(1) In sample.",
  ]);
});

test("CSV has unrounded numbers, empty fields for what is undefined, and no formula", () => {
  expect(TABLE_FORMATS.csv.write(table).split("\n")).toEqual([
    "Method,ρ,ρ low,ρ high,ρ note,p,Note",
    `"'=a_b & \\c|{d}",-0.125,-0.5,0.25,,1e-9,In sample.`,
    "[flat],,,,constant scores,,",
    "",
  ]);
});

test("CSV keeps an estimate's note", () => {
  const rows = [{ cells: ["a", { value: 0.5, interval: null, note: "out of fold" }, null] }];
  expect(toRecords({ ...table, rows })).toMatchObject([{ ρ: 0.5, "ρ note": "out of fold" }]);
});

test("a chart's table has the intervals that it draws, and no others", () => {
  const titles = (row) =>
    tableOfChart({ kind: "intervals", title: "", x: { label: "ρ" }, rows: [row], rules: [] }).columns.map(
      ({ title }) => title,
    );
  const interval = { low: 0, high: 1 };
  expect(titles({ name: "a", value: 0.5 })).toEqual(["Name", "ρ"]);
  expect(titles({ name: "a", value: 0.5, interval, familyInterval: interval })).toEqual([
    "Name",
    "ρ",
    "95% interval",
    "By head family",
  ]);
});
