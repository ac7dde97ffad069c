import * as Plot from "@observablehq/plot";
import { formatInterval } from "@/lib/reports/format-cell";
import type { CurveChart, CurvePoint } from "@/lib/reports/report";
import { formatDecimal } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { legend, ruleEntries, ruleMarks, stylesOf, xyFrame } from "./style";

export function plotCurves(chart: CurveChart, width: number): PlotSpec {
  const { points, rules } = chart;
  const styles = stylesOf([...new Set(points.map(({ series }) => series))]);
  const key = legend([...(styles.size > 1 ? styles.values() : []), ...ruleEntries(rules)], width);
  const colour = ({ series }: CurvePoint): string => styles.get(series)!.colour;
  const describe = ({ series, x, y, interval }: CurvePoint): string =>
    `${series}\n${chart.x.label} ${x}\n${chart.y.label} ${formatDecimal(y)}${interval ? ` (${formatInterval(interval)})` : ""}`;
  const position = { x: "x", y: "y" };
  return {
    ...xyFrame(chart, key.height),
    symbol: { type: "identity" },
    marks: [
      Plot.areaY(points, {
        x: "x",
        y1: ({ interval }: CurvePoint) => interval?.low,
        y2: ({ interval }: CurvePoint) => interval?.high,
        z: "series",
        fill: colour,
        fillOpacity: 0.16 / Math.sqrt(styles.size),
      }),
      ruleMarks(Plot.ruleY, rules),
      Plot.line(points, { ...position, z: "series", stroke: colour }),
      Plot.dot(points, {
        ...position,
        fill: colour,
        symbol: ({ series }: CurvePoint) => styles.get(series)!.shape,
        ariaLabel: describe,
      }),
      key.marks,
      Plot.tip(points, Plot.pointer({ ...position, title: describe })),
    ],
  };
}
