import { groupBy } from "@/lib/group-by";
import { BY_FAMILY, figure, INTERVAL } from "./columns";
import type { Chart, DataTable } from "./report";

/** What a chart draws, as a table. */
export function tableOfChart(chart: Chart): DataTable {
  const { columns, rows } = contentsOf(chart);
  const isDrawn = columns.map(
    ({ format }, index) => format !== "interval" || rows.some(({ cells }) => cells[index] !== null),
  );
  const drawn = <T>(list: T[]): T[] => list.filter((_, index) => isDrawn[index]);
  return {
    title: `${chart.title}, as a table`,
    columns: drawn(columns),
    rows: rows.map((row) => ({ ...row, cells: drawn(row.cells) })),
  };
}

function contentsOf(chart: Chart): Omit<DataTable, "title"> {
  const x = chart.x.label;
  switch (chart.kind) {
    case "intervals":
      return {
        columns: [{ title: "Name" }, figure(x), INTERVAL, BY_FAMILY],
        rows: [
          ...chart.rows.map(({ name, value, interval, familyInterval }) => ({
            cells: [name, value, interval ?? null, familyInterval ?? null],
          })),
          ...chart.rules.map(({ label, value }) => ({ cells: [label, value, null, null] })),
        ],
      };
    case "dots":
      return {
        columns: [{ title: "Name" }, ...chart.series.map((series) => figure(`${x}, ${series}`))],
        rows: [...groupBy(chart.dots, ({ name }) => name)].map(([name, dots]) => ({
          cells: [
            name,
            ...chart.series.map((series) => dots.find((dot) => dot.series === series)?.value ?? null),
          ],
        })),
      };
    case "points":
      return {
        columns: [{ title: "Name" }, figure(x), figure(chart.y.label, 3)],
        rows: chart.points.map(({ name, x, y, compoundId }) => ({ cells: [name, x, y], compoundId })),
      };
    case "curves":
      return {
        columns: [{ title: "Curve" }, { title: x }, figure(chart.y.label), INTERVAL],
        rows: [
          ...chart.points.map(({ series, x, y, interval }) => ({
            cells: [series, String(x), y, interval ?? null],
          })),
          ...(chart.rules ?? []).map(({ label, value }) => ({ cells: [label, null, value, null] })),
        ],
      };
    case "bars":
      return {
        columns: [{ title: x }, { title: chart.y.label, format: "count" }],
        rows: chart.bars.map(({ name, count }) => ({ cells: [name, count] })),
      };
    case "matrix":
      return {
        columns: [{ title: x }, ...chart.names.map((name) => figure(name))],
        rows: chart.names.map((name, row) => ({ cells: [name, ...chart.values[row]!] })),
      };
  }
}
