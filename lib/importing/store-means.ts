import type { MeanSet } from "@/lib/formats/bundle";
import { describeOption } from "@/lib/option-names";
import type { Gold, StoredScore } from "@/lib/platform/generated/client";
import { insertRows } from "@/lib/platform/insert-rows";
import { plural, quoted } from "@/lib/wording";
import { announceGold, requireFreeGoldName } from "./imported-golds";
import type { ImportSession, MergeResult } from "./import-session";
import type { Lexicon } from "./lexicon";

type Score = Pick<StoredScore, "compoundId" | "aspect" | "mean" | "sd" | "n">;

const MEASURES = ["mean", "sd", "n"] as const;

const keyOf = ({ compoundId, aspect }: Score): string => `${compoundId} ${aspect}`;

/** Imported means become a gold of their own. */
export async function storeMeanSet(session: ImportSession, lexicon: Lexicon, set: MeanSet): Promise<void> {
  const { tx, datasetId } = session;
  const records = set.means.map((record) => ({
    ...record,
    compoundId: lexicon.compound(record.compound, record.at).id,
  }));
  const golds = await tx.gold.findMany({
    where: {
      datasetId,
      kind: "means",
      scoring: set.scoring ?? "mean",
      scaleMin: set.scale.min,
      scaleMax: set.scale.max,
      ...(set.isNamed && { name: set.name }),
    },
    include: { scores: true, studies: { select: { study: true } } },
  });
  // The same file under another name is still the same means.
  const holdsAll = ({ scores }: { scores: Score[] }): boolean => {
    const stored = new Map(scores.map((score) => [keyOf(score), score]));
    return records.every((record) =>
      MEASURES.every(
        (measure) => record[measure] === null || record[measure] === stored.get(keyOf(record))?.[measure],
      ),
    );
  };
  const existing = golds.find(holdsAll) ?? golds.find(({ name }) => name === set.name);

  const advice = {
    inFiles: `If each row is one person's rating, import the file as judgements (${describeOption("as", "judgements")}).`,
    inDataset: `import it as another gold (${describeOption("name")})`,
  };
  const merge = (measure: (typeof MEASURES)[number]): MergeResult<(typeof records)[number]> =>
    session.newRecords({
      kind: measure === "mean" ? "means" : undefined,
      records: records.filter((record) => record[measure] !== null),
      stored: (existing?.scores ?? []).flatMap((score) =>
        score[measure] === null ? [] : [[keyOf(score), score[measure]] as const],
      ),
      keyOf,
      valueOf: (record) => record[measure]!,
      describe: ({ aspect, compound }) => `the ${aspect} ${measure} of ${quoted(compound)}`,
      advice,
    });
  const { added, restated, repeats } = merge("mean");
  const [deviations, counts] = [merge("sd").added, merge("n").added].map(
    (list) => new Map(list.map((record) => [keyOf(record), record])),
  );
  if (repeats > 0) session.notes.push(`Skipped ${plural(repeats, "repeated mean")}.`);

  const gold = existing ?? (await createGold(session, set));
  const canBeDefault = !set.isSimulated && set.scoring !== "assisted";
  session.claims.addContainer("gold", gold.id, !existing, {
    name: set.name,
    defaultRule: canBeDefault ? "ifNone" : "never",
  });
  for (const { study } of existing?.studies ?? [])
    session.claims.addContainer("study", study.id, false, { name: study.name });
  session.claims.addReferences(
    "compound",
    records.map(({ compoundId }) => compoundId),
  );
  session.claimRecords(
    "mean",
    { added, restated },
    ({ compoundId, aspect, sd, n }) => [compoundId, aspect, { sd, n }],
    gold.id,
  );
  if (existing && added.length > 0)
    session.changes.push(`Adds ${plural(added.length, "mean")} to the gold ${quoted(gold.name)}.`);
  await insertRows(
    tx,
    "StoredScore",
    added
      .map(({ compoundId, aspect, mean }) => ({
        goldId: gold.id,
        compoundId,
        aspect,
        mean,
        sd: null,
        n: null,
      }))
      .map((score) => ({
        ...score,
        sd: deviations!.get(keyOf(score))?.sd ?? null,
        n: counts!.get(keyOf(score))?.n ?? null,
      })),
  );

  const completed = (existing?.scores ?? []).filter(
    (score) => deviations!.has(keyOf(score)) || counts!.has(keyOf(score)),
  );
  if (completed.length > 0)
    session.notes.push(
      `Left out the deviations and counts of ${plural(completed.length, "mean")} that the gold ${quoted(gold.name)} has without them. To keep them, import the file as another gold (${describeOption("name")}).`,
    );
}

async function createGold(
  session: ImportSession,
  { name, scale, isSimulated, scoring }: MeanSet,
): Promise<Gold> {
  const { tx, datasetId } = session;
  await requireFreeGoldName(session, name);
  const isDefault =
    !isSimulated &&
    scoring !== "assisted" &&
    (await tx.gold.count({ where: { datasetId, isDefault: true } })) === 0;
  const gold = await tx.gold.create({
    data: { datasetId, name, kind: "means", scoring, isDefault, scaleMin: scale.min, scaleMax: scale.max },
  });
  if (isSimulated) {
    // A gold is known as simulated by its studies, so these means get an empty one.
    const protocol = { question: "compositionality", scale: { ...scale } };
    const key = { datasetId, name: "Simulated raters of imported means" };
    const existing = await tx.study.findUnique({ where: { datasetId_name: key } });
    const study =
      existing ??
      (await tx.study.create({ data: { ...key, source: "simulated", status: "closed", protocol } }));
    session.claims.addContainer("study", study.id, !existing, { name: study.name });
    await tx.goldStudy.create({ data: { goldId: gold.id, studyId: study.id } });
  }
  await announceGold(session, name, { isOfPeoplesJudgements: false });
  return gold;
}
