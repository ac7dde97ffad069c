import { LabError } from "@/lib/errors";
import { describeOption } from "@/lib/option-names";
import { formatCount, listFirst } from "@/lib/wording";
import type { Row } from "./containers/grid";
import { isMissing, isMissingCode } from "./numbers";
import type { Table } from "./table";

const RATING_FIELD = /(^|-)(rating|mean)$|^(one-rater|question)$/;
const MAX_LISTED_REASONS = 10;

/** The cells of `row` that hold a human rating, valid or not. Blanks and missing-value codes are no ratings. */
export function countRatings(table: Table, { cells }: Row): number {
  return table.columns.filter(({ field, index }) => {
    const cell = cells[index] ?? "";
    return RATING_FIELD.test(field ?? "") && !isMissing(cell) && !isMissingCode(cell);
  }).length;
}

/**
 * Counts the ratings that are in the files and will not be stored. Rows that the user filtered out with
 * `where`, ignored columns and skipped tables are not counted: the user named those.
 */
export class DroppedRatings {
  private readonly countsByReason = new Map<string, number>();

  /** `reason` completes "12 ratings …", such as `in rows with the status "rejected"`. */
  add(reason: string, ratingCount: number): void {
    if (ratingCount > 0)
      this.countsByReason.set(reason, (this.countsByReason.get(reason) ?? 0) + ratingCount);
  }

  /** Throws if more ratings are dropped than kept. `allowDropped` lifts that, unless none is kept. */
  assertMajorityRetained(retainedCount: number, allowDropped: boolean, details: string[]): void {
    const counts = [...this.countsByReason].sort(([, a], [, b]) => b - a);
    const droppedCount = counts.reduce((sum, [, count]) => sum + count, 0);
    if (droppedCount <= retainedCount || (allowDropped && retainedCount > 0)) return;
    const reasons = listFirst(
      counts.map(([reason, count]) => `${formatCount(count)} ${reason}`),
      MAX_LISTED_REASONS,
    );
    const advice =
      retainedCount > 0
        ? ` If that is intended, allow dropped ratings (${describeOption("allowDropped")}).`
        : "";
    const summary = `The import would drop ${formatCount(droppedCount)} of its ${formatCount(droppedCount + retainedCount)} ratings: ${reasons}.${advice}`;
    throw new LabError("invalid", [summary, ...details].join("\n"));
  }
}
