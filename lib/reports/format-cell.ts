import type { Interval } from "@/lib/stats/bootstrap";
import { formatCount, formatDecimal } from "@/lib/wording";
import type { Cell, Column, DataTable, EstimateCell } from "./report";

export function formatInterval({ low, high }: Interval, digits?: number): string {
  return `${formatDecimal(low, digits)} to ${formatDecimal(high, digits)}`;
}

export function formatP(p: number): string {
  return p < 0.001 ? "< 0.001" : formatDecimal(p, 3);
}

export function formatCell(cell: Cell, { format, digits }: Column): string {
  if (cell === null) return "–";
  if (typeof cell === "string") return cell;
  if (typeof cell === "number")
    return format === "p"
      ? formatP(cell)
      : format === "count"
        ? formatCount(cell)
        : formatDecimal(cell, digits);
  if ("low" in cell) return formatInterval(cell, digits);
  const details = detailsOf(cell, { digits });
  return formatDecimal(cell.value, digits) + (details && ` (${details})`);
}

export function detailsOf({ interval, note }: EstimateCell, { digits }: Pick<Column, "digits">): string {
  return [interval && formatInterval(interval, digits), note].filter(Boolean).join("; ");
}

export function isFigures({ format = "text" }: Column): boolean {
  return format !== "text";
}

/** A row's footnote has the number of its place here, from 1. */
export function footnotesOf({ rows }: DataTable): string[] {
  return [...new Set(rows.flatMap(({ footnote }) => footnote ?? []))];
}
