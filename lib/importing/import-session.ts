import { randomUUID } from "node:crypto";
import { LabError } from "@/lib/errors";
import type { Located } from "@/lib/formats/bundle";
import type { ReportProgress } from "@/lib/job-status";
import type { Transaction } from "@/lib/platform/database";
import { cleanText } from "@/lib/semantics/spelling";
import { cutShort, formatCount, quoted } from "@/lib/wording";
import { type Claim, ClaimRecorder, type ClaimType } from "./history/claims";
import type { ImportedKind, ImportSummary } from "./summary";

const MAX_LISTED_CONFLICTS = 20;
const MAX_MESSAGE_PART_LENGTH = 2000;

type Value = string | number;

/** What to do about two values: both in the files, or one in the dataset. */
export interface Advice {
  inFiles?: string;
  inDataset?: string;
}

export interface Merge<T> {
  /** Where to count the result, if anywhere. */
  kind?: ImportedKind;
  records: T[];
  stored: Iterable<readonly [key: string, value: Value]>;
  keyOf: (record: NoInfer<T>) => string;
  valueOf: (record: NoInfer<T>) => Value;
  /** Such as `the frequency of "corn dog"`. */
  describe: (record: NoInfer<T>) => string;
  advice?: Advice;
}

/** Each distinct record is either `added` or, if the dataset has it with the same value, `restated`. */
export interface MergeResult<T> {
  added: T[];
  restated: T[];
  repeats: number;
}

/** One import's transaction, its running summary and its claims. */
export class ImportSession {
  readonly counts: ImportSummary["counts"] = {};
  readonly changes: string[] = [];
  readonly importId: string = randomUUID();
  readonly claims: ClaimRecorder;

  constructor(
    readonly tx: Transaction,
    readonly datasetId: string,
    readonly notes: string[],
    /** The transaction will be rolled back, so slow or lasting writes can be left undone. */
    readonly isDryRun = false,
    readonly report: ReportProgress = () => {},
  ) {
    this.claims = new ClaimRecorder(tx, this.importId);
  }

  /** The records that are new. An import only adds, so a second value for the same thing is refused. */
  newRecords<T extends Located>(merge: Merge<T>): MergeResult<T> {
    const stored = new Map(merge.stored);
    const seen = new Map<string, T>();
    const added: T[] = [];
    const restated: T[] = [];
    const conflicts: string[] = [];
    let conflictCount = 0;
    for (const record of merge.records) {
      const [key, value] = [merge.keyOf(record), merge.valueOf(record)];
      const earlier = seen.get(key);
      const known = earlier ? merge.valueOf(earlier) : stored.get(key);
      if (known === undefined) added.push(record);
      else if (!isSameValue(known, value)) {
        if (++conflictCount <= MAX_LISTED_CONFLICTS)
          conflicts.push(
            describeSecondValue(record.at, merge.describe(record), value, known, earlier?.at, merge.advice),
          );
      } else if (!earlier) restated.push(record);
      if (!earlier) seen.set(key, record);
    }
    if (conflictCount > conflicts.length)
      conflicts.push(`… and ${formatCount(conflictCount - conflicts.length)} more.`);
    if (conflictCount > 0) throw new LabError("invalid", conflicts.join("\n"));
    if (merge.kind) this.count(merge.kind, added.length, restated.length);
    return { added, restated, repeats: merge.records.length - seen.size };
  }

  /** Records a result of `newRecords` in the import history, so that it can be undone. */
  claimRecords<T>(
    type: ClaimType,
    { added, restated }: Pick<MergeResult<T>, "added" | "restated">,
    toClaim: (record: T) => Claim,
    scope?: string,
  ): void {
    this.claims.add(type, { scope, owned: added.map(toClaim), restated: restated.map(toClaim) });
  }

  count(kind: ImportedKind, added: number, unchanged: number): void {
    if (added + unchanged === 0) return;
    const tally = (this.counts[kind] ??= { added: 0, unchanged: 0 });
    tally.added += added;
    tally.unchanged += unchanged;
  }
}

/** `knownAt` is where the files gave the other value. Without it, the dataset holds that value. */
export function describeSecondValue(
  at: string,
  what: string,
  value: Value,
  known: Value,
  knownAt?: string,
  { inFiles = "", inDataset = "import it as a new dataset" }: Advice = {},
): string {
  const elsewhere = knownAt
    ? `at ${knownAt}. ${inFiles}`
    : `in the dataset. An import never overwrites: correct the file, or ${inDataset}.`;
  const cause = `${what} is ${show(value)} here, but ${show(known)} ${elsewhere.trim()}`;
  return `${cutShort(at, MAX_MESSAGE_PART_LENGTH)}: ${cutShort(cause, MAX_MESSAGE_PART_LENGTH)}`;
}

/** Stored text may hold direction marks, which readers remove. */
function isSameValue(a: Value, b: Value): boolean {
  return a === b || (typeof a === "string" && typeof b === "string" && cleanText(a) === cleanText(b));
}

function show(value: Value): string {
  return typeof value === "string" ? quoted(value) : String(value);
}
