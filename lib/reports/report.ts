// What a dashboard shows, as data. The page draws it, the command line prints its tables, and both copy from it.
import type { Interval } from "@/lib/stats/bootstrap";

export interface Column {
  title: string;
  /** `estimate` is a value with its interval. The default is `text`. */
  format?: "text" | "count" | "decimal" | "p" | "interval" | "estimate";
  digits?: number;
}

export interface EstimateCell {
  value: number;
  interval: Interval | null;
  note?: string;
}

/** Text in a column of figures says why there is no figure. Null is a dash. */
export type Cell = string | number | null | Interval | EstimateCell;

export interface Row {
  cells: Cell[];
  /** The compound to whose page the first cell links. */
  compoundId?: number;
  /** What a reader should know of this row. */
  footnote?: string | null;
}

export interface DataTable {
  title: string;
  columns: Column[];
  rows: Row[];
}

export interface Axis {
  label: string;
  domain?: [number, number];
}

/** A reference value, drawn as a line. */
export interface Rule {
  label: string;
  value: number;
}

export interface Point {
  name: string;
  x: number;
  y: number;
  group?: string | null;
  compoundId?: number;
  /** Written beside the point. */
  isNamed?: boolean;
}

export interface CurvePoint {
  series: string;
  x: number;
  y: number;
  interval?: Interval | null;
}

export interface IntervalRow {
  name: string;
  value: number;
  interval?: Interval | null;
  familyInterval?: Interval | null;
  /** Drawn as a ring. */
  isHollow?: boolean;
}

export interface Dot {
  name: string;
  series: string;
  value: number;
}

interface Titled {
  title: string;
  subtitle?: string;
  x: Axis;
}

export type IntervalChart = Titled & { kind: "intervals"; rows: IntervalRow[]; rules: Rule[] };
export type PointChart = Titled & { kind: "points"; y: Axis; points: Point[]; rules?: Rule[] };
export type CurveChart = Titled & { kind: "curves"; y: Axis; points: CurvePoint[]; rules?: Rule[] };
export type BarChart = Titled & { kind: "bars"; y: Axis; bars: { name: string; count: number }[] };
export type MatrixChart = Titled & { kind: "matrix"; names: string[]; values: (number | null)[][] };
/** A row for each name, with a dot for each series. */
export type DotChart = Titled & { kind: "dots"; series: string[]; dots: Dot[] };
export type Chart = IntervalChart | DotChart | PointChart | CurveChart | BarChart | MatrixChart;

/** A choice that lives in the address. Without options it is a search box. */
export interface Control {
  name: string;
  label: string;
  value: string;
  options?: { value: string; title: string }[];
}

export interface Section {
  title: string;
  /** How to read it, or why there is nothing to read. */
  explanation: string;
  controls?: Control[];
  cautions?: string[];
  charts?: Chart[];
  /** Another section has the charts' figures as tables. */
  isTabulated?: boolean;
  tables?: DataTable[];
}
