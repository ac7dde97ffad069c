import * as Plot from "@observablehq/plot";
import type { MatrixChart } from "@/lib/reports/report";
import { formatStatistic } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { marginFor } from "./style";

export function plotMatrix({ names, values, x }: MatrixChart, width: number): PlotSpec {
  // The other half would repeat it.
  const cells = names.flatMap((row, index) =>
    names.slice(0, index).map((column, other) => ({ row, column, value: values[index]![other] ?? null })),
  );
  type MatrixCell = (typeof cells)[number];
  const describe = ({ row, column, value }: MatrixCell): string =>
    `${row} and ${column}\n${x.label} ${formatStatistic(value)}`;
  const margin = marginFor(names, width, 0.35);
  const side = Math.min(64, (width - margin) / (names.length - 1));
  const labels = {
    tickSize: 0,
    lineWidth: (margin - 8) / 12,
    textOverflow: "ellipsis",
    label: null,
  } as const;
  const position = { x: "column", y: "row" };
  return {
    height: Math.min(side, 36) * (names.length - 1) + 0.75 * margin + 12,
    ...{
      marginLeft: margin,
      marginBottom: 0.75 * margin + 12,
      marginTop: 0,
      marginRight: width - margin - side * (names.length - 1),
    },
    padding: 0.05,
    x: { type: "band", domain: names.slice(0, -1) },
    y: { type: "band", domain: names.slice(1) },
    color: { type: "diverging", scheme: "BrBG", domain: [-1, 1], unknown: "#e0e0db" },
    marks: [
      Plot.axisX({ ...labels, tickRotate: -45 }),
      Plot.axisY(labels),
      Plot.cell(cells, {
        ...position,
        fill: ({ value }: MatrixCell) => value ?? undefined,
        ariaLabel: describe,
      }),
      side >= 30 &&
        Plot.text(cells, {
          ...position,
          text: ({ value }: MatrixCell) => formatStatistic(value),
          fill: {
            value: ({ value }: MatrixCell) => (Math.abs(value ?? 0) > 0.6 ? "white" : "black"),
            scale: null,
          },
          fontSize: 11,
          ariaHidden: "true",
        }),
      Plot.tip(cells, Plot.pointer({ ...position, title: describe })),
    ].filter((mark) => mark !== false),
  };
}
