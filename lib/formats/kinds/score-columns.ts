// What the tables of judgements, means and predictions have in common.
import { nameSchema } from "@/lib/name-schema";
import { describeOption } from "@/lib/option-names";
import { spellingKey } from "@/lib/semantics/spelling";
import type { Scale } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { refuse } from "../bundle";
import type { Row } from "../containers/grid";
import { readDecimal } from "../numbers";
import type { Reading } from "../reading";
import { type Column, labelOf, type Table } from "../table";
import { splitTarget, type Target, TARGET_NAMES } from "./column-names";
import type { NamedCompounds } from "./named-compounds";

export const COMPOSITIONALITY_SCALE: Scale = { min: 0, max: 5 };
export const ALIGNMENT_SCALE: Scale = { min: 0, max: 4 };

export interface ScoreColumn {
  index: number;
  /** Undefined where the row says what is scored. */
  target?: Target;
  /** The rater or method, where the column belongs to one. */
  owner?: string;
}

/** The columns of a field that `fieldsPerTarget` made, or else those of the field with one for each owner. */
export function scoreColumns(table: Table, name: string, ownedField = ""): ScoreColumn[] {
  const owned = table.columnsOf(ownedField).map(({ index, name }): ScoreColumn => {
    const { rest, target } = splitTarget(name);
    return { index, target, owner: rest || `column ${index + 1}` };
  });
  if (owned.length > 0) return owned;
  return [undefined, ...TARGET_NAMES].flatMap((target) =>
    table.columnsOf(target ? `${target}-${name}` : name).map(({ index }) => ({ index, target })),
  );
}

/** Says so where a score is taken to be about the whole compound because nothing says otherwise, and refuses if a column might. */
export function noteIfPhraseAssumed(
  table: Table,
  columns: ScoreColumn[],
  compounds: NamedCompounds,
  reading: Reading,
): void {
  if (table.has("aspect", "constituent") || table.options.aspect || columns.every(({ target }) => target))
    return;
  const hasSuffixes = compounds.hasSuffixes;
  const telling = !hasSuffixes && columns.every(({ target }) => !target) && findUnreadAspect(table);
  if (telling)
    refuse(
      table.header?.at ?? table.name,
      `${labelOf(telling.column)} seems to say which part each row is about. Say whether it does (${describeOption("map", `${telling.column.index + 1}=${telling.field}`)}) or not (${describeOption("map", `${telling.column.index + 1}=ignore`)}).`,
    );
  reading.tally(`phrase ${hasSuffixes}`, table.name, (_, tables) =>
    hasSuffixes
      ? "Read items ending in _1 and _2 as the compound's first and second word, and the others as the whole phrase."
      : `Read scores that name no constituent as being about the whole phrase (${describeOption("aspect")} says otherwise): ${tables}.`,
  );
}

/** A column of unknown name that holds roles, or now a compound's first word and now its last. */
function findUnreadAspect(table: Table): { column: Column; field: string } | undefined {
  for (const column of table.columns.filter(({ field, sample }) => !field && sample.length > 0)) {
    if (column.sample.every((cell) => /^(modifier|mod|head|phrase|whole)$/i.test(cell)))
      return { column, field: "aspect" };
    const places = table.sample.map((row) => {
      const [whole, word] = [
        spellingKey(table.cell(row, "compound")),
        spellingKey(row.cells[column.index] ?? ""),
      ];
      if (word === "" || word === whole) return "neither";
      return whole.startsWith(word) ? "first" : whole.endsWith(word) ? "last" : "elsewhere";
    });
    if (places.includes("first") && places.includes("last") && !places.includes("elsewhere"))
      return { column, field: "constituent" };
  }
  return undefined;
}

export function scaleOf(table: Table, row: Row, usual: Scale): Scale {
  if (table.options.scale || !table.has("scale-min", "scale-max")) return table.options.scale ?? usual;
  const end = (which: keyof Scale): number =>
    readDecimal(table.cell(row, `scale-${which}`), "end of the scale", row.at) ?? usual[which];
  const scale = { min: end("min"), max: end("max") };
  return scale.min < scale.max ? scale : refuse(row.at, `${scale.min} to ${scale.max} is not a scale.`);
}

export function requireOneScale(scale: Scale, first: Scale, at: string): void {
  if (scale.min !== first.min || scale.max !== first.max)
    refuse(
      at,
      `the scale is ${scale.min} to ${scale.max} here, but ${first.min} to ${first.max} in other rows that go with these. Give each set a name of its own (${describeOption("name")}).`,
    );
}

/** The name of a study, gold or run. */
export function readName(text: string, at: string): string {
  const { data, error } = nameSchema.safeParse(text);
  return (
    data ??
    refuse(
      at,
      `the name ${quoted(text)} ${error?.issues[0]?.message}. Give another (${describeOption("name")}).`,
    )
  );
}
