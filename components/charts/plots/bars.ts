import * as Plot from "@observablehq/plot";
import type { BarChart } from "@/lib/reports/report";
import { formatCount } from "@/lib/wording";
import type { PlotSpec } from "../plot-figure";
import { ACCENT } from "./style";

export function plotBars({ bars, x, y }: BarChart, width: number): PlotSpec {
  const describe = ({ name, count }: BarChart["bars"][number]): string =>
    `${x.label} ${name}\n${y.label} ${formatCount(count)}`;
  const names = bars.map(({ name }) => name);
  const tickEvery = Math.ceil((32 * bars.length) / width);
  const position = { x: "name", y: "count" };
  return {
    ...{ height: 220, marginTop: 28, marginBottom: 42, marginLeft: 52 },
    x: {
      label: x.label,
      type: "band",
      domain: names,
      ticks: names.filter((_, index) => (names.length - 1 - index) % tickEvery === 0),
    },
    y: {
      label: y.label,
      labelArrow: "none",
      grid: true,
      ticks: Math.min(4, Math.max(...bars.map(({ count }) => count))),
      tickFormat: ",d",
    },
    marks: [
      Plot.barY(bars, { ...position, fill: ACCENT, ariaLabel: describe }),
      Plot.tip(bars, Plot.pointerX({ ...position, title: describe })),
    ],
  };
}
