import * as Plot from "@observablehq/plot";
import type { Dot, DotChart } from "@/lib/reports/report";
import { formatDecimal } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { EDGE, legend, namedRows, stylesOf } from "./style";

export function plotDots({ dots, series, x }: DotChart, width: number): PlotSpec {
  const styles = stylesOf(series);
  const key = legend([...styles.values()], width);
  const { nameAxis, ...frame } = namedRows([...new Set(dots.map(({ name }) => name))], x, width, key.height);
  const describe = ({ name, series, value }: Dot): string => `${name}: ${series} ${formatDecimal(value)}`;
  const position = { x: "value", y: "name" };
  return {
    ...frame,
    symbol: { type: "identity" },
    marks: [
      nameAxis,
      Plot.line(dots, { ...position, z: "name", stroke: EDGE, strokeWidth: 1 }),
      Plot.dot(dots, {
        ...position,
        r: 5,
        fill: (dot: Dot) => styles.get(dot.series)!.colour,
        symbol: (dot: Dot) => styles.get(dot.series)!.shape,
        ariaLabel: describe,
      }),
      key.marks,
      Plot.tip(dots, Plot.pointer({ ...position, title: describe })),
    ],
  };
}
