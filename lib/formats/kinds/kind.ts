import type { Scale } from "@/lib/semantics/vocabulary";
import type { Catalogue } from "../catalogue";
import type { Row } from "../containers/grid";
import type { Reading } from "../reading";
import type { Column, Table } from "../table";

/** A way to tell from a column that it holds a field. */
export interface Sign {
  /** Tried on the header in lower case, with only its letters and digits. */
  name: RegExp;
  /** Given the column's first values. */
  holds?: (sample: string[]) => boolean;
  /** Counts only for a column that no other field has taken by any of its signs. */
  isLastResort?: boolean;
}

export interface Field {
  /** As the preview offers it. */
  label: string;
  /** The surest first. A later sign counts only where no column shows an earlier one. */
  signs: Sign[];
  /** Several columns may hold it. */
  repeats?: boolean;
}

export type Fields = Record<string, Field>;

/** A kind of table. To add one, write its file and list it in the registry. */
export interface Kind {
  /** For `--as`. */
  name: string;
  synonyms?: string[];
  label: string;
  /** The columns that it cannot do without, in words. */
  needs: string;
  fields: Fields;
  /** The options that it heeds, besides a scale. */
  settings: ("name" | "aspect")[];
  /** The scale of its numbers unless the user states another. */
  usualScale?: Scale;
  /** Kinds are read from the lowest turn up, so that compounds are known before what refers to them. */
  turn: number;
  /** Gives fields to columns that no name could mark, such as one for each rater. */
  markColumns?(columns: Column[], facts: { isAsked: boolean; catalogue: Catalogue }): void;
  /** Whether it has the columns that it needs. */
  canRead(table: Table): boolean;
  /** Whether a table that it can read is taken for this kind without being asked. By default it is. */
  claims?(table: Table): boolean;
  /** The fields of a table without a header, if the contents themselves confirm them. */
  withoutHeader?(rows: Row[], catalogue: Catalogue): (string | null)[] | null;
  /** Gets all of an import's tables of this kind at once. */
  read(tables: Table[], reading: Reading): void;
}
