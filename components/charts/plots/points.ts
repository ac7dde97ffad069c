import * as Plot from "@observablehq/plot";
import type { Point, PointChart } from "@/lib/reports/report";
import { formatDecimal } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { placeNames } from "./place-names";
import { legend, ruleEntries, ruleMarks, stylesOf, xyFrame } from "./style";

export function plotPoints(chart: PointChart, width: number, compoundsPath?: string): PlotSpec {
  const groupOf = (point: Point): string => point.group ?? "No category";
  const points = chart.points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  const styles = stylesOf([...new Set(points.map(groupOf))].sort());
  const key = legend([...(styles.size > 1 ? styles.values() : []), ...ruleEntries(chart.rules)], width);
  const describe = ({ name, x, y }: Point): string =>
    `${name}\n${chart.x.label} ${formatDecimal(x)}\n${chart.y.label} ${formatDecimal(y, 3)}`;
  const position = { x: "x", y: "y" };
  return {
    ...xyFrame(chart, key.height),
    symbol: { type: "identity" },
    marks: [
      ruleMarks(Plot.ruleY, chart.rules),
      Plot.dot(points, {
        ...position,
        fill: (point: Point) => styles.get(groupOf(point))!.colour,
        symbol: (point: Point) => styles.get(groupOf(point))!.shape,
        r: 3.5,
        fillOpacity: 0.85,
        ariaLabel: describe,
        href: ({ compoundId }: Point) =>
          compoundsPath && compoundId !== undefined ? `${compoundsPath}/${compoundId}` : null,
      }),
      placeNames(chart, width - 92, 248).map(({ point, dx, dy }) =>
        Plot.text([point], { ...position, text: "name", dx, dy, fontSize: 11, pointerEvents: "none" }),
      ),
      key.marks,
      Plot.tip(points, Plot.pointer({ ...position, title: describe })),
    ],
  };
}
