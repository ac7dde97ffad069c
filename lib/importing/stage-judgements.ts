// Judgements pass through a temporary table, so that PostgreSQL finds repeats and conflicts among
// millions of them and this process holds only a batch.
import { LabError } from "@/lib/errors";
import type { JudgementRecord, RatingSet } from "@/lib/formats/bundle";
import { describeOption } from "@/lib/option-names";
import { withKeysCheckedAtOnce } from "@/lib/platform/check-keys-at-once";
import { Prisma } from "@/lib/platform/database";
import { plural, quoted } from "@/lib/wording";
import { insertJudgementClaims } from "./history/judgement-claims";
import { describeSecondValue, type ImportSession } from "./import-session";

const BATCH = 10_000;
const ROWS_BETWEEN_REPORTS = 100_000;

/** The distinct subjects, each by its first record, and the raters. Staged rows point into both lists. */
export interface Staged {
  count: number;
  subjects: JudgementRecord[];
  raters: string[];
}

export async function stageJudgements({ tx, report }: ImportSession, set: RatingSet): Promise<Staged> {
  await tx.$executeRaw`CREATE TEMPORARY TABLE staged (number int, subject int, aspect "Aspect", rater int, value float8)`;
  const [subjectNumbers, raterNumbers] = [new Map<string, number>(), new Map<string, number>()];
  const subjects: JudgementRecord[] = [];
  let count = 0;
  let batch: (number | string)[][] = [[], [], [], []];
  const send = async (): Promise<void> => {
    const [subject, aspect, rater, value] = batch.map((column) => `{${column.join()}}`);
    await tx.$executeRaw`
      INSERT INTO staged SELECT ${count - batch[0]!.length}::int + n, s, a, r, v
      FROM unnest(${subject}::text::int[], ${aspect}::text::"Aspect"[], ${rater}::text::int[], ${value}::text::float8[]) WITH ORDINALITY AS batch (s, a, r, v, n)`;
    batch = [[], [], [], []];
    report("Checking judgements", 0.3 + 0.2 * Math.min(1, count / (set.expectedCount ?? count)));
  };

  for (const record of set.judgements) {
    const { subject, rater } = record;
    const key = "compound" in subject ? subject.compound : `${subject.term}\n${subject.image ?? ""}`;
    if (!subjectNumbers.has(key)) subjectNumbers.set(key, subjects.push(record));
    if (!raterNumbers.has(rater)) raterNumbers.set(rater, raterNumbers.size + 1);
    batch[0]!.push(subjectNumbers.get(key)!);
    batch[1]!.push(record.aspect);
    batch[2]!.push(raterNumbers.get(rater)!);
    batch[3]!.push(record.value);
    if (++count % BATCH === 0) await send();
  }
  await send();
  return { count, subjects, raters: [...raterNumbers.keys()] };
}

/** Stores the staged judgements that are new. The ids are in the order of `Staged`'s lists. */
export async function mergeStaged(
  session: ImportSession,
  set: RatingSet,
  staged: Staged,
  itemIds: number[],
  assignmentIds: number[],
): Promise<{ added: number; unchanged: number }> {
  const { tx } = session;
  await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
  await tx.$executeRaw`CREATE TEMPORARY TABLE merged ("itemId" int, aspect "Aspect", "assignmentId" int, value float8, first int, differs boolean)`;
  const rows = Prisma.sql`(
    SELECT (${itemIds}::int[])[subject] AS "itemId", aspect, (${assignmentIds}::int[])[rater] AS "assignmentId", value, number FROM staged)`;
  // The order of the judgements' key, in which they are inserted fastest.
  const distinct = await tx.$executeRaw`
    INSERT INTO merged SELECT "itemId", aspect, "assignmentId", min(value), min(number), min(value) < max(value)
    FROM ${rows} s GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;
  const rivals = await tx.$queryRaw<{ number: number }[]>`
    SELECT number FROM (SELECT * FROM merged WHERE differs ORDER BY first LIMIT 1) m JOIN ${rows} s USING ("itemId", aspect, "assignmentId")`;
  if (rivals.length > 0)
    refuseConflict(
      set,
      rivals.map(({ number }) => number),
    );
  if (distinct < staged.count)
    session.notes.push(`Skipped ${plural(staged.count - distinct, "repeated rating")}.`);

  await tx.$executeRaw`ANALYZE merged`;
  const [{ unchanged }] = await tx.$queryRaw<[{ unchanged: number }]>`
    WITH restated AS (
      DELETE FROM merged m USING "Judgement" j
      WHERE (j."itemId", j.aspect, j."assignmentId", j.value) = (m."itemId", m.aspect, m."assignmentId", m.value)
      RETURNING m.*
    ), claimed AS (${insertJudgementClaims(session.importId, Prisma.sql`restated`, false)})
    SELECT count(*)::int AS unchanged FROM restated`;
  const [differs] = await tx.$queryRaw<{ first: number | null; value: number }[]>`
    SELECT min(m.first) AS first, (array_agg(j.value ORDER BY m.first))[1] AS value
    FROM merged m JOIN "Judgement" j USING ("itemId", aspect, "assignmentId")`;
  if (differs?.first) refuseConflict(set, [differs.first], differs.value);

  const added = distinct - unchanged;
  const items = [...new Set(itemIds)].sort((a, b) => a - b);
  const step = Math.ceil(items.length / Math.ceil(added / ROWS_BETWEEN_REPORTS));
  async function insert(): Promise<void> {
    for (let start = 0; start < items.length; start += step) {
      session.report("Storing judgements", 0.55 + (0.4 * start) / items.length);
      await tx.$executeRaw`
      INSERT INTO "Judgement" ("itemId", aspect, "assignmentId", value) SELECT "itemId", aspect, "assignmentId", value FROM merged
      WHERE "itemId" BETWEEN ${items[start]} AND ${items.slice(start, start + step).at(-1)}`;
    }
  }
  const keys: Record<string, unknown[]> = {
    itemId: items,
    assignmentId: assignmentIds,
    importId: [session.importId],
  };
  const getKeys = (column: string): unknown[] => keys[column]!;
  if (added > 0 && !session.isDryRun) {
    await withKeysCheckedAtOnce(tx, "Judgement", getKeys, insert);
    await withKeysCheckedAtOnce(tx, "JudgementClaim", getKeys, async () => {
      await tx.$executeRaw(insertJudgementClaims(session.importId, Prisma.sql`merged`, true));
    });
  }
  await tx.$executeRaw`DROP TABLE staged, merged`;
  return { added, unchanged };
}

/** Walks the judgements again for the places of these, which only a refusal needs. */
function refuseConflict(set: RatingSet, numbers: number[], stored?: number): never {
  const wanted = new Set(numbers);
  let first: JudgementRecord | undefined;
  let number = 0;
  for (const record of set.judgements) {
    if (!wanted.has(++number)) continue;
    const known = stored ?? (first ??= record).value;
    if (record.value === known) continue;
    const { at, subject, aspect, rater, value } = record;
    const what = `the ${aspect} rating of ${quoted("compound" in subject ? subject.compound : subject.term)} by ${quoted(rater)}`;
    const message = describeSecondValue(at, what, value, known, first?.at, {
      inDataset: `import it as another study (${describeOption("name")})`,
    });
    throw new LabError("invalid", message);
  }
  throw new Error("The judgements differed on a second reading.");
}
