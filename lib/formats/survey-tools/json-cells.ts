import { cleanText, spellingKey, wordsOf } from "@/lib/semantics/spelling";
import { firstOf } from "../containers/grid";
import { refuseOverCount } from "../limits";
import { type ColumnMatcher, type ExportTable, matchKeys, parseBoolean } from "./survey-tool";
import { mapRows } from "./transform-table";

const SAMPLE_ROW_COUNT = 2000;
const MAX_DEPTH = 5;
/** Keys that wrap a lone answer without naming it: `{"Q0": 4}`, `[{"rating": 4}]`, `{"choices": ["4"]}`. */
const isWrapperKey = matchKeys("(p0)?q0|rating|number|choices|label|value|response|answer");

/** Lists the scalar values in `value` by their key paths. The path of a lone answer is empty. */
function listAnswers(value: unknown, path: string, depth: number): [string, string][] {
  if (typeof value !== "object" || value === null || depth === MAX_DEPTH)
    return [[path, ["string", "number", "boolean"].includes(typeof value) ? cleanText(String(value)) : ""]];
  const entries = Object.entries(value);
  // A radio group has a boolean per option.
  if (entries.length > 1 && entries.every(([key, member]) => typeof member === "boolean" && /^\d/.test(key)))
    return [[path, entries.flatMap(([key, member]) => (member ? key : [])).join("|")]];
  return entries.flatMap(([key, member]) => {
    const isWrapper = entries.length === 1 && (Array.isArray(value) || isWrapperKey(key));
    return listAnswers(member, isWrapper ? path : cleanText(`${path} ${key}`), depth + 1);
  });
}

function parseAnswers(cell: string): [string, string][] | null {
  if (!/^(\{|\[\s*[{"'\d])/.test(cell)) return null;
  // pandas writes a dictionary as a Python literal.
  const json = cell.includes('"')
    ? cell
    : cell.replace(/'([^']*)'|\b(True|False|None|nan)\b/g, (_, text?: string, constant?: string) =>
        JSON.stringify(text ?? parseBoolean(constant!) ?? null),
      );
  try {
    return listAnswers(JSON.parse(json), "", 0);
  } catch {
    // The cell stays text, which is reported if its column holds ratings.
    return null;
  }
}

/**
 * Gives each key of the JSON in the columns that `isCandidate` selects a column of its own.
 * A key that is a word of the row's compound, in the column `compoundIndex`, becomes a rating of that word.
 * Returns `table` itself if it has no such cells.
 */
export function expandJsonCells(
  table: ExportTable,
  isCandidate: ColumnMatcher,
  compoundIndex: number,
): ExportTable {
  const names = table.header.cells;
  const candidates = names.flatMap((name, index) => (isCandidate(name) ? index : []));
  const sample = candidates.length > 0 ? firstOf(table.rows(), SAMPLE_ROW_COUNT) : [];
  const jsonColumns = candidates.filter((index) =>
    sample.some(({ cells }) => parseAnswers(cells[index] ?? "")),
  );
  if (jsonColumns.length === 0) return table;

  function readAnswers(cells: string[], index: number): [string, string][] {
    const cell = cells[index] ?? "";
    if (cell === "") return [];
    const words = wordsOf(spellingKey(cells[compoundIndex] ?? ""));
    return (parseAnswers(cell) ?? [["", cell] as const]).map(([key, value]) => {
      const position =
        words.length === 2 && !/^(head|modifier)$/i.test(key) ? words.indexOf(spellingKey(key)) : -1;
      return [position < 0 ? key : `word${position + 1} rating`, value];
    });
  }
  const keysByColumn = new Map(jsonColumns.map((index) => [index, new Set<string>()]));
  for (const { at, cells } of table.rows())
    for (const [index, keys] of keysByColumn) {
      for (const [key] of readAnswers(cells, index)) keys.add(key);
      refuseOverCount(at, names.length + keys.size, "columns");
    }
  // The original column holds the answers without a key, or else those of the first key.
  const expandedNames = [...names];
  const targetIndexes = new Map<string, number>();
  for (const [index, keys] of keysByColumn) {
    const retainedKey = keys.has("") ? "" : [...keys][0];
    for (const key of keys) {
      const targetIndex = key === retainedKey ? index : expandedNames.length;
      expandedNames[targetIndex] = /^(\d|$)/.test(key) ? `${names[index]} ${key}`.trim() : key;
      targetIndexes.set(`${index} ${key}`, targetIndex);
    }
  }
  refuseOverCount(table.header.at, expandedNames.length, "columns");

  return mapRows(table, expandedNames, (cells) => {
    const expanded = expandedNames.map((_, index) => (keysByColumn.has(index) ? "" : (cells[index] ?? "")));
    for (const index of jsonColumns)
      for (const [key, value] of readAnswers(cells, index))
        expanded[targetIndexes.get(`${index} ${key}`)!] = value;
    return expanded;
  });
}
