import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { describeGoldDependants, removeGolds } from "@/lib/evaluation/delete-gold";
import { type GoldInfo, listGolds } from "@/lib/evaluation/find-gold";
import { preserveExclusions } from "@/lib/evaluation/preserve-exclusions";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import type { Study } from "@/lib/platform/generated/client";
import { listFinishedRuns, picksBehind } from "@/lib/prediction/finished-runs";
import { awaitsReview, isUnderway, RECRUITING_STATUSES } from "@/lib/recruitment/prolific/statuses";
import { plural, quoted } from "@/lib/wording";
import type { Protocol } from "./protocol";

/** True for a draft, a simulation, and a study that is closed, as imported ratings are. */
export function isDeletableStudy({ status, source }: Pick<Study, "status" | "source">): boolean {
  return status === "draft" || status === "closed" || source === "simulated";
}

/** The confirmation text for `deleteStudy`. Throws where `deleteStudy` would. */
export async function describeStudyDeletion(id: string): Promise<string> {
  const study = await findStudy(id);
  await assertStudyDeletable(study);
  const [participantCount, judgementCount, unpaidCount, golds] = await Promise.all([
    db().participant.count({ where: { studyId: id, assignments: { some: {} } } }),
    db().judgement.count({ where: { item: { studyId: id }, value: { not: null } } }),
    db().assignment.count({ where: { studyId: id, pay: "due" } }),
    classifyGolds(study),
  ]);
  const listNames = (list: GoldInfo[]): string => list.map(({ name }) => quoted(name)).join(", ");
  const pickRuns =
    (study.protocol as Pick<Protocol, "question">).question === "pick" && judgementCount > 0
      ? (await listFinishedRuns(study.datasetId)).filter(picksBehind)
      : [];
  return [
    `Delete the study ${quoted(study.name)}?`,
    participantCount > 0 &&
      `This permanently deletes ${plural(judgementCount, "judgement")} by ${plural(participantCount, "participant")}, with their comments and any consent and payment records.`,
    unpaidCount > 0 &&
      `Pay is still due for ${plural(unpaidCount, "questionnaire")}, and the record of it is deleted.`,
    golds.deleted.length > 0 && `These golds are deleted: ${listNames(golds.deleted)}.`,
    golds.pooled.length > 0 && `These golds lose its judgements: ${listNames(golds.pooled)}.`,
    golds.frozen.length > 0 && `These frozen golds keep their scores: ${listNames(golds.frozen)}.`,
    golds.frozen.length > 0 &&
      study.source === "recruited" &&
      "Its participants can then no longer withdraw their ratings from those golds.",
    ...(await describeGoldDependants(study.datasetId, golds.deleted)),
    pickRuns.length > 0 &&
      `Runs made from picks keep their scores: ${pickRuns.map(({ label }) => quoted(label)).join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Deletes a study with its participants and judgements, and the golds that have no other source. */
export async function deleteStudy(id: string): Promise<void> {
  const { datasetId } = await findStudy(id);
  await withDatasetLock(datasetId, async (tx) => {
    // The row lock serializes this with reopening, joining and finishing.
    await tx.$executeRaw`SELECT FROM "Study" WHERE id = ${id} FOR UPDATE`;
    await lockName(tx, `golds of ${datasetId}`);
    const study = await findStudy(id, tx);
    await assertStudyDeletable(study, tx);
    await removeGolds(tx, datasetId, (await classifyGolds(study, tx)).deleted);
    await preserveExclusions(tx, datasetId, () => tx.study.delete({ where: { id } }));
  });
}

async function findStudy(id: string, tx: Transaction = db()): Promise<Study> {
  const study = await tx.study.findUnique({ where: { id } });
  if (!study) throw new LabError("not-found", "There is no such study.");
  return study;
}

async function assertStudyDeletable(study: Study, tx: Transaction = db()): Promise<void> {
  const createConflict = (reason: string): LabError =>
    new LabError("conflict", `The study ${quoted(study.name)} cannot be deleted yet. ${reason}`);
  if (!isDeletableStudy(study)) throw createConflict("Close it first.");
  if (study.source !== "recruited") return;

  const graceSeconds = (study.protocol as Pick<Protocol, "graceMinutes">).graceMinutes * 60;
  const activeCount = await tx.$executeRaw`
    SELECT FROM "Assignment" WHERE "studyId" = ${study.id} AND "finishedAt" IS NULL AND departure IS NULL
      AND "expiresAt" + make_interval(secs => ${graceSeconds}) > (SELECT lab_now())`;
  if (activeCount > 0 && !study.isTrial)
    throw createConflict(
      `${plural(activeCount, "participant")} can still finish. Wait until their time has run out.`,
    );

  const prolificStudy = await tx.prolificStudy.findUnique({
    where: { studyId: study.id },
    include: { submissions: true },
  });
  if (prolificStudy && RECRUITING_STATUSES.includes(prolificStudy.status))
    throw createConflict("It is still published on Prolific.");
  const pendingCount = prolificStudy?.submissions.filter(
    ({ status, isErased }) => !isErased && (awaitsReview(status) || isUnderway(status)),
  ).length;
  if (pendingCount)
    throw createConflict(
      `Prolific has ${plural(pendingCount, "submission")} in progress or awaiting review.`,
    );
}

/** The golds that use `study`, by what deleting it does to them. */
async function classifyGolds(
  study: Study,
  tx: Transaction = db(),
): Promise<Record<"deleted" | "pooled" | "frozen", GoldInfo[]>> {
  const golds = (await listGolds(study.datasetId, tx)).filter(({ studyIds }) => studyIds.includes(study.id));
  // A gold is marked as simulated through its studies, so it cannot outlive the last of them.
  const deleted = golds.filter(
    ({ kind, simulated, studyIds }) => studyIds.length === 1 && (kind === "live" || simulated),
  );
  const remaining = golds.filter((gold) => !deleted.includes(gold));
  return {
    deleted,
    pooled: remaining.filter(({ kind }) => kind === "live"),
    frozen: remaining.filter(({ kind }) => kind !== "live"),
  };
}
