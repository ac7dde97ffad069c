import type { Scale } from "@/lib/semantics/vocabulary";
import type { BarChart } from "./report";

const MOST_BARS = 11;

/** A bar for each point of a short scale, and else for each tenth of it. A value goes to the nearest bar. */
export function ratingBars(
  values: number[],
  { min, max }: Scale,
  label = "Rating",
): Pick<BarChart, "kind" | "x" | "bars"> {
  const span = max - min;
  const steps = Number.isInteger(span) && span > 1 && span < MOST_BARS ? span : MOST_BARS - 1;
  const width = span / steps;
  const bars = Array.from({ length: steps + 1 }, (_, step) => ({
    name: String(Number((min + step * width).toFixed(2))),
    count: 0,
  }));
  for (const value of values) bars[Math.round((value - min) / width)]!.count++;
  const isExact = width === 1 && values.every(Number.isInteger);
  return { kind: "bars", x: { label: isExact ? label : `${label}, rounded` }, bars };
}
