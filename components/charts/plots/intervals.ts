import * as Plot from "@observablehq/plot";
import { formatInterval } from "@/lib/reports/format-cell";
import type { IntervalChart, IntervalRow } from "@/lib/reports/report";
import { formatDecimal } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { ACCENT, EDGE, legend, namedRows, ruleEntries, ruleMarks, SURFACE } from "./style";

function describe({ name, value, interval, familyInterval }: IntervalRow): string {
  const lines = [
    `${name}: ${formatDecimal(value)}`,
    interval && `95% interval ${formatInterval(interval)}`,
    familyInterval && `by head family ${formatInterval(familyInterval)}`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function plotIntervals({ rows, rules, x }: IntervalChart, width: number): PlotSpec {
  const key = legend(ruleEntries(rules), width);
  const { nameAxis, ...frame } = namedRows(
    rows.map(({ name }) => name),
    x,
    width,
    key.height,
  );
  const bar = (field: "interval" | "familyInterval", options: Plot.RuleYOptions): Plot.Markish =>
    Plot.ruleY(rows, {
      y: "name",
      x1: (row: IntervalRow) => row[field]?.low,
      x2: (row: IntervalRow) => row[field]?.high,
      stroke: ACCENT,
      ...options,
    });
  const position = { x: "value", y: "name" };
  return {
    ...frame,
    marks: [
      nameAxis,
      Plot.ruleX([0], { stroke: EDGE }),
      ruleMarks(Plot.ruleX, rules),
      bar("familyInterval", { strokeWidth: 1.25 }),
      bar("interval", { strokeWidth: 6, strokeOpacity: 0.4 }),
      Plot.dot(rows, {
        ...position,
        r: 4.5,
        stroke: ACCENT,
        fill: ({ isHollow }: IntervalRow) => (isHollow ? SURFACE : ACCENT),
        ariaLabel: describe,
      }),
      key.marks,
      Plot.tip(rows, Plot.pointerY({ ...position, title: describe })),
    ],
  };
}
