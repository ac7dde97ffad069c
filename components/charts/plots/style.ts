import * as Plot from "@observablehq/plot";
import type { Axis, Rule } from "@/lib/reports/report";
import type { PlotSpec } from "../plot-figure";

export const ACCENT = "var(--color-accent)";
export const EDGE = "var(--color-edge)";
export const SURFACE = "var(--color-surface)";

// Okabe and Ito's colours, each with a shape of its own for those who cannot tell them apart.
const COLOURS = ["#2f8fce", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#85857f"];
const SHAPES = ["circle", "triangle", "diamond", "square", "star", "cross"] as const;
/** A category looks the same in every chart, whichever others are there. */
const FIXED = ["CC", "AA", "CA", "AC"];
const DASHES = ["5 3", "1.5 3", "9 3 2 3"];
const CHARACTER_WIDTH = 6.6;
const LEGEND_LINE = 18;
const ROW_HEIGHT = 27;

export interface LegendEntry {
  label: string;
  colour: string;
  shape?: (typeof SHAPES)[number];
  dash?: string;
}

export function stylesOf(groups: string[]): Map<string, LegendEntry> {
  const hasFixed = groups.some((group) => FIXED.includes(group));
  return new Map(
    groups.map((label, index) => {
      const place = !hasFixed
        ? index % COLOURS.length
        : FIXED.includes(label)
          ? FIXED.indexOf(label)
          : COLOURS.length - 1;
      return [
        label,
        { label, colour: groups.length === 1 && !hasFixed ? ACCENT : COLOURS[place]!, shape: SHAPES[place] },
      ];
    }),
  );
}

export function ruleEntries(rules: Rule[] = []): (LegendEntry & Rule)[] {
  return rules.map((rule, index) => ({
    ...rule,
    colour: "currentColor",
    dash: DASHES[index % DASHES.length],
  }));
}

export function ruleMarks(draw: typeof Plot.ruleX, rules: Rule[] | undefined): Plot.Markish[] {
  return ruleEntries(rules).map(({ value, dash }) =>
    draw([value], { strokeDasharray: dash, strokeOpacity: 0.7 }),
  );
}

/** Room for the longest of these names, but never more than this share of the width. */
export function marginFor(names: string[], width: number, share: number): number {
  return Math.min(share * width, 14 + CHARACTER_WIDTH * Math.max(0, ...names.map(({ length }) => length)));
}

/** Drawn inside the chart, unlike Plot's own, so that it is part of a download. It takes `height` at the top. */
export function legend(entries: LegendEntry[], width: number): { marks: Plot.Markish[]; height: number } {
  let [x, line] = [0, 0];
  const marks = entries.flatMap(({ label, colour, shape, dash }) => {
    const keyWidth = dash ? 26 : 14;
    const room = keyWidth + CHARACTER_WIDTH * label.length + 16;
    if (x > 0 && x + room > width + 16) [x, line] = [0, line + 1];
    const [left, y] = [x, 8 + line * LEGEND_LINE];
    x += room;
    const at = (offset: number): Plot.MarkOptions => ({
      ariaHidden: "true",
      render: placeAt(left + offset, y),
    });
    const key = dash
      ? Plot.vector([0], {
          ...at(0),
          frameAnchor: "top-left",
          shape: LINE,
          length: 20,
          stroke: colour,
          strokeDasharray: dash,
          strokeWidth: 1.2,
          strokeLinecap: "butt",
        })
      : Plot.dot([0], { ...at(5), frameAnchor: "top-left", symbol: shape, fill: colour, r: 4 });
    return [key, Plot.text([label], { ...at(keyWidth), frameAnchor: "top-left", lineAnchor: "middle" })];
  });
  return { marks, height: entries.length === 0 ? 0 : (line + 1) * LEGEND_LINE };
}

const LINE: Plot.VectorShapeImplementation = {
  draw(context, length) {
    context.moveTo(0, -length / 2);
    context.lineTo(length, -length / 2);
  },
};

/** Plot anchors marks at the corner of the frame, which lies inside the margins. */
function placeAt(x: number, y: number): Plot.RenderFunction {
  return (index, scales, values, dimensions, context, next) =>
    next!(index, scales, values, { ...dimensions, marginLeft: x, marginTop: y }, context);
}

/** The size and the axes of a chart with two numeric axes. */
export function xyFrame({ x, y }: { x: Axis; y: Axis }, legendHeight: number): PlotSpec {
  const axis = ({ label, domain }: Axis): Plot.ScaleOptions => ({
    label,
    domain,
    nice: !domain,
    ticks: 5,
    inset: 8,
    labelAnchor: "center",
    labelArrow: "none",
  });
  return {
    height: 320 + legendHeight,
    marginLeft: 56,
    marginTop: legendHeight + 14,
    marginBottom: 42,
    grid: true,
    x: axis(x),
    y: axis(y),
  };
}

/** The size and the axes of a chart with a row for each name. `nameAxis` is the mark that writes the names. */
export function namedRows(
  names: string[],
  x: Axis,
  width: number,
  legendHeight: number,
): PlotSpec & { nameAxis: Plot.Markish } {
  const marginLeft = marginFor(names, width, 0.45);
  return {
    height: legendHeight + ROW_HEIGHT * Math.max(2, names.length) + 50,
    ...{ marginLeft, marginTop: legendHeight + 8, marginBottom: 42, marginRight: 12 },
    x: {
      label: x.label,
      labelAnchor: "center",
      labelArrow: "none",
      domain: x.domain,
      grid: true,
      ticks: (width - marginLeft) / 64,
    },
    y: { domain: names, label: null },
    nameAxis: Plot.axisY({ tickSize: 0, lineWidth: (marginLeft - 8) / 12, textOverflow: "ellipsis" }),
  };
}
