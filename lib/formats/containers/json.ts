import { cleanText } from "@/lib/semantics/spelling";
import { refuse } from "../bundle";
import { stemOf } from "../file-names";
import { refuseOverCount } from "../limits";
import { SURVEY_TOOLS } from "../survey-tools/registry";
import { parseJson } from "../text";
import { unmistakable } from "../write-table";
import { type Grid, rowOf } from "./grid";

type JsonObject = Record<string, unknown>;
type Entry = [place: string, value: unknown];

/** The column that holds an object's keys, in `{ "pear tart": { … } }`. */
const KEY_COLUMN = "key";
/** Each nested value's column repeats the names above it. */
const LONGEST_PREFIX = 1000;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isJson(path: string, text: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(path) || /^\s*(\{\s*["}]|\[\s*[[{"\]])/.test(text);
}

export function isJsonLines(path: string, text: string): boolean {
  return (
    (/\.(jsonl|ndjson)$/i.test(path) && !/^\s*\[\s*\{/.test(text)) || /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text)
  );
}

export function jsonLinesGrid(path: string, text: string): Grid {
  return gridOf(path, stemOf(path), function* () {
    let number = 0;
    for (const [, line = ""] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
      const place = `line ${++number}`;
      if (line.trim() !== "") yield [place, parseJson(line, `${path}, ${place}`)];
    }
  });
}

/** A list of rows; an object of such lists; or a table by columns, by keys or as pandas splits it. */
export function jsonGrids(path: string, value: unknown): Grid[] {
  const listed = (name: string, title: string, list: unknown[]): Grid =>
    gridOf(name, title, function* () {
      for (const [index, entry] of list.entries()) yield [`entry ${index + 1}`, entry];
    });
  const whole = (list: unknown[]): Grid[] => [listed(path, stemOf(path), flattenToolExport(list))];
  if (Array.isArray(value)) return whole(value);
  if (!isObject(value)) return refuse(path, "this JSON holds a single value, not a list of rows.");
  if (Array.isArray(value.columns) && Array.isArray(value.data))
    return whole([value.columns, ...(value.data as unknown[])]);

  const members = Object.entries(value);
  const tables = members.filter(([, list]) => Array.isArray(list) && list.some(isObject));
  if (tables.length === 1) return whole(tables[0]![1] as unknown[]);
  if (tables.length > 1)
    return tables.map(([key, list]) => listed(`${path}, ${key}`, key, list as unknown[]));

  const isColumn = (member: unknown): member is JsonObject =>
    Array.isArray(member) || (isObject(member) && Object.keys(member).every((key) => /^\d+$/.test(key)));
  if (members.some(([key, member]) => /^(compounds?|modifier|word|term)$/i.test(key) && isColumn(member))) {
    const columns = members.filter((member): member is [string, JsonObject] => isColumn(member[1]));
    const indexes = new Set(columns.flatMap(([, column]) => Object.keys(column)));
    refuseOverCount(path, indexes.size * columns.length, "cells");
    return whole([...indexes].map((index) => Object.fromEntries(columns.map(([k, c]) => [k, c[index]]))));
  }
  if (typeof value.compound === "string") return whole([value]);
  if (members.every(([, member]) => isObject(member)))
    return whole(members.map(([key, member]) => ({ [KEY_COLUMN]: key, ...(member as JsonObject) })));
  return whole(members.map(([key, member]) => [key, member].flat()));
}

function flattenToolExport(list: unknown[]): unknown[] {
  if (list.length === 0 || !list.every(isObject)) return list;
  return (
    SURVEY_TOOLS.reduce<unknown[] | null>(
      (records, tool) => records ?? tool.flattenJson?.(list) ?? null,
      null,
    ) ?? list
  );
}

function gridOf(name: string, title: string, entries: () => Iterable<Entry>): Grid {
  // Later entries may have keys that the first lacks.
  const columns = new Set<string>();
  let [count, objects] = [0, 0];
  for (const [place, value] of entries()) {
    refuseOverCount(name, ++count, "rows");
    if (isObject(value)) objects++;
    if (objects !== 0 && objects !== count)
      refuse(`${name}, ${place}`, "some entries are objects and some are not.");
    if (isObject(value)) for (const key of flatten(value).keys()) columns.add(key);
    refuseOverCount(name, columns.size, "columns");
    refuseOverCount(name, count * columns.size, "cells");
  }
  const header = [...columns];
  return {
    name,
    title,
    startsWithHeader: header.length > 0,
    *rows() {
      if (header.length > 0) yield { at: name, cells: header.map(cleanText) };
      for (const [place, value] of entries()) {
        const flat = isObject(value) && flatten(value);
        const cells = flat ? header.map((key) => flat.get(key)) : [value].flat();
        const row = rowOf(
          `${name}, ${place}`,
          cells.map((cell) => textOf(cell, `${name}, ${place}`)),
        );
        if (row) yield row;
      }
    },
  };
}

/** `{ head: { mean: 4 }, ratings: [3, 5] }` has the columns `head mean`, `ratings 1` and `ratings 2`. */
function flatten(
  value: object,
  prefix = "",
  flat = new Map<string, unknown>(),
  depth = 0,
): Map<string, unknown> {
  for (const [key, member] of Object.entries(value) as Entry[]) {
    const name = prefix + (Array.isArray(value) ? Number(key) + 1 : key);
    if (typeof member === "object" && member !== null && depth < 5 && name.length < LONGEST_PREFIX)
      flatten(member, `${name} `, flat, depth + 1);
    else flat.set(name, member);
  }
  return flat;
}

function textOf(value: unknown, at: string): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return String(unmistakable(value));
  if (typeof value === "string") return cleanText(value);
  try {
    return JSON.stringify(value);
  } catch {
    return refuse(at, "this is nested too deeply to be a table.");
  }
}
