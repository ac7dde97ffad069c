import { describeOption } from "@/lib/option-names";
import type { Row } from "./containers/grid";
import { headerKey, targetNamed } from "./kinds/column-names";
import type { Kind } from "./kinds/kind";
import { KINDS } from "./kinds/registry";
import { isNumber } from "./numbers";
import { parseQuestionMapping } from "./survey-tools/question-mapping";
import { type Column, labelOf } from "./table";
import { IGNORE } from "./table-preview";

const ALL_NAMES = [
  ...new Map(
    KINDS.flatMap(({ fields }) => Object.values(fields)).flatMap(({ signs }) =>
      signs.map(({ name }) => [name.source, name] as const),
    ),
  ).values(),
];
const LONGEST_NAME = 60;

/** How many cells name a column of some kind, to tell a header from other rows. */
export function countKnownNames(cells: string[]): number {
  const keys = cells
    .filter((cell) => cell.length <= LONGEST_NAME && !/\d\D+\d|^\W*\d|\d{3}/.test(cell))
    .map(headerKey);
  return keys.filter((key) => key !== "" && ALL_NAMES.some((name) => name.test(key))).length;
}

const isName = (key: string): boolean => key !== "" && key.length <= LONGEST_NAME;

/** The column and the field that one pair of `--map` means. Either may come first. A field such as `pear tart: pear` is a survey question. */
export function readPair(
  [left, right]: [string, string],
  columns: Column[],
  kind: Kind,
): (Pick<Column, "question"> & { column: Column; field: string }) | null {
  for (const [name, wanted] of [
    [left, right],
    [right, left],
  ] as const) {
    const column =
      (/^#\d+$/.test(name)
        ? undefined
        : columns.find(
            (column) =>
              column.name === name || (headerKey(name) !== "" && headerKey(column.name) === headerKey(name)),
          )) ?? (/^#?\d+$/.test(name) ? columns[Number(name.replace("#", "")) - 1] : undefined);
    const question = "question" in kind.fields && parseQuestionMapping(wanted);
    if (column && question) return { column, field: "question", question };
    const key = headerKey(wanted);
    const fields = Object.entries(kind.fields);
    // A field also goes by the names that its column could have.
    const field =
      key === IGNORE
        ? IGNORE
        : (fields.find(([field]) => headerKey(field) === key) ??
            fields.find(([, { signs }]) => signs.some(({ name }) => name.test(key))))?.[0];
    if (column && field) return { column, field };
  }
  return null;
}

/** Gives the columns that have no field yet theirs, by their names. Returns what is ambiguous, if anything. */
export function matchByName(columns: Column[], kind: Kind): string | null {
  const keys = columns.map(({ name }) => headerKey(name));
  const ranked = Object.entries(kind.fields)
    .flatMap(([name, { signs, repeats }]) =>
      signs.map((sign, rank) => ({ name, repeats, sign, rank: sign.isLastResort ? 99 : rank })),
    )
    .sort((a, b) => a.rank - b.rank);
  let ambiguity: string | null = null;
  for (const { name, repeats, sign } of ranked) {
    if (!repeats && columns.some(({ field }) => field === name)) continue;
    const matches = columns.filter(
      ({ field, index, sample }) =>
        !field && isName(keys[index]!) && sign.name.test(keys[index]!) && (sign.holds?.(sample) ?? true),
    );
    for (const column of repeats ? matches : matches.slice(0, 1)) column.field = name;
    const [first, second] = matches;
    if (first && second && !repeats)
      ambiguity ??= `the columns ${labelOf(first)} and ${labelOf(second)} both look like the ${name}. Rename one, or say which it is (${describeOption("map", `${first.name}=${name}`)}).`;
  }
  return ambiguity;
}

export function repeatedField(columns: Column[], kind: Kind): string | null {
  for (const column of columns) {
    const { field } = column;
    const first = columns.find((other) => other.field === field)!;
    if (field && field !== IGNORE && first !== column && !kind.fields[field]?.repeats)
      return `${labelOf(first)} and ${labelOf(column)} are both given as the ${field}. Choose one.`;
  }
  return null;
}

/** The lower of two header rows, where the upper one alone names the first column: `Word, CNC` over `, M, SD`. */
export function continuesHeader(row: Row | undefined, above: Row | undefined): boolean {
  if (!row || !above || row.cells[0] !== "" || above.cells.filter((cell) => cell !== "").length < 2)
    return false;
  const names = row.cells.filter((cell) => cell !== "");
  return (
    above.cells[0] !== "" &&
    new Set(names).size < names.length &&
    !names.some(isNumber) &&
    countKnownNames(names) > 1
  );
}

/** A header that repeats `mean` and `sd` under merged cells `Modifier` and `Head` takes those words in. */
export function namesOf(header: Row | undefined, above: Row | undefined): string[] | undefined {
  const names = header?.cells;
  if (names && above && continuesHeader(header, above))
    return Array.from({ length: Math.max(names.length, above.cells.length) }, (_, index) =>
      names[index]
        ? `${above.cells.slice(0, index + 1).findLast((cell) => cell !== "")} ${names[index]}`
        : (above.cells[index] ?? ""),
    );
  if (!names || new Set(names).size === names.length || !above?.cells.some(targetNamed)) return names;
  let group = "";
  return names.map((name, index) => {
    group = above.cells[index] || group;
    return targetNamed(group) && names.filter((other) => other === name).length > 1
      ? `${group} ${name}`
      : name;
  });
}

export function columnsOf(names: string[] | undefined, sample: Row[]): Column[] {
  const width = names?.length ?? Math.max(0, ...sample.map(({ cells }) => cells.length));
  return Array.from({ length: width }, (_, index) => ({
    index,
    name: names?.[index] ?? "",
    sample: sample.flatMap(({ cells }) => cells[index] || []),
    field: null,
  }));
}
