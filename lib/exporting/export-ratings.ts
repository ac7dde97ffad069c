import type { z } from "zod";
import { type FinishedAssignment, loadFinishedAnswers } from "@/lib/datasets/finished-answers";
import { listRemarks } from "@/lib/datasets/remarks";
import { loadFirstParticipantIds } from "@/lib/evaluation/identify-people";
import type { judgementRow, remarkColumns } from "@/lib/formats/release/rows";
import { groupBy } from "@/lib/group-by";
import { inBatches } from "@/lib/in-batches";
import { db, pool } from "@/lib/platform/database";
import { listAssignments } from "@/lib/review/list-assignments";
import { pseudonymOf } from "@/lib/review/standing";
import type { Protocol } from "@/lib/studies/protocol";
import type { ExportRow } from "./export-tables";

// Raters appear under pseudonyms here: no panel id, submission id or code is ever exported.

type Remarks = z.infer<typeof remarkColumns>;
export type JudgementRow = z.infer<typeof judgementRow> &
  Partial<Remarks> & {
    /** The pseudonym that the same person has in an earlier study. The column exists only if someone has one. */
    sameRaterAs?: string | null;
  };
type Subject = Pick<JudgementRow, "item" | "image" | "shown"> & { isRetired: boolean };
type Answer = [
  itemId: number,
  aspect: JudgementRow["aspect"],
  value: number | null,
  skip: JudgementRow["skip"],
  position: number | null,
  milliseconds: number | null,
];

const ASSIGNMENTS_AT_ONCE = 250;

const ANSWERS = `
  SELECT a.id, a."participantId", (
    SELECT json_agg(json_build_array(j."itemId", j.aspect, j.value, s.skip, s.position + 1, s.milliseconds) ORDER BY j."itemId", j.aspect)
    FROM "Judgement" j LEFT JOIN "Screen" s ON s."participantId" = a."participantId" AND s."itemId" = j."itemId"
    WHERE j."assignmentId" = a.id AND (j.value IS NOT NULL OR s.skip IS NOT NULL OR s."sharesComment" OR s."sharesSentence")
  ) AS answers FROM "Assignment" a WHERE a.id = ANY($1) ORDER BY a.id`;

/** Picks are no ratings, and have a table of their own. */
export function exportJudgements(datasetId: string): Promise<JudgementRow[]> {
  return loadAnswers(datasetId, (question) => question !== "pick");
}

/**
 * Every stored answer to these questions, with whether it counts. A skipped item has a row with no value.
 * Comments and sentences are there only where an admin has let them through.
 */
export async function loadAnswers(
  datasetId: string,
  isWanted: (question: Protocol["question"]) => boolean,
): Promise<JudgementRow[]> {
  const studies = await db().study.findMany({
    where: { datasetId },
    orderBy: [{ createdAt: "asc" }, { name: "asc" }],
  });
  const remarks = await loadSharedRemarks(datasetId);
  const firstIds = await loadFirstParticipantIds(
    studies.filter(({ protocol }) => isWanted((protocol as Protocol).question)).map(({ id }) => id),
  );
  const rows: JudgementRow[] = [];
  for (const { id, name: study, source, protocol } of studies) {
    if (!isWanted((protocol as Protocol).question)) continue;
    const { min: scaleMin, max: scaleMax } = (protocol as Protocol).scale;
    const statusOf = await loadStatuses(id);
    const assignments = await db().assignment.findMany({
      where: { studyId: id },
      orderBy: { id: "asc" },
      select: { id: true },
    });
    const subjects = await loadSubjects(id);
    for (const batch of inBatches(
      assignments.map(({ id }) => id),
      ASSIGNMENTS_AT_ONCE,
    )) {
      const found = await pool().query<{ id: number; participantId: number; answers: Answer[] | null }>(
        ANSWERS,
        [batch],
      );
      for (const { id: assignment, participantId, answers } of found.rows) {
        const rater = pseudonymOf(participantId, source === "simulated");
        const firstId = firstIds.get(participantId);
        const sameRaterAs = firstId === undefined ? null : pseudonymOf(firstId, false);
        for (const answer of answers ?? []) {
          const [itemId, aspect, value, skip, position, milliseconds] = answer;
          // An import may have added the item since.
          const subject = subjects.get(itemId);
          if (!subject) continue;
          const { item, image, shown } = subject;
          const status = subject.isRetired ? "amended" : statusOf(assignment, answer);
          const seconds = milliseconds === null ? null : milliseconds / 1000;
          // prettier-ignore
          const row: JudgementRow = {
            study, source, rater, assignment, item, image, aspect, value, status, skip, position, seconds, shown, scaleMin, scaleMax,
          };
          if (firstIds.size > 0) row.sameRaterAs = sameRaterAs;
          rows.push(
            remarks.size === 0
              ? row
              : { ...row, comment: null, sentence: null, ...remarks.get(`${assignment} ${itemId}`) },
          );
        }
      }
    }
  }
  return rows;
}

/** By the study as it stands now, so that a questionnaire that is finished during the export has one status throughout. */
async function loadStatuses(
  studyId: string,
): Promise<(assignmentId: number, answer: Answer) => JudgementRow["status"]> {
  const { assignments, answers } = await loadFinishedAnswers(studyId);
  const byItem = groupBy(answers, ({ item }) => item.id);
  const lastCounted = (itemId: number, aspect: string): FinishedAssignment | undefined => {
    const found = byItem.get(itemId)?.find((part) => part.aspect === aspect);
    return found?.givers[found.counted - 1];
  };
  return (assignmentId, [itemId, aspect, value, skip]) => {
    const assignment = assignments.get(assignmentId);
    if (!assignment) return "unfinished";
    if (!assignment.isAccepted) return "excluded";
    if (value !== null && assignment.turn <= (lastCounted(itemId, aspect)?.turn ?? -1)) return "counted";
    return skip === null ? "surplus" : "skipped";
  };
}

async function loadSharedRemarks(datasetId: string): Promise<Map<string, Partial<Remarks>>> {
  const remarks = new Map<string, Partial<Remarks>>();
  for (const { assignmentId, itemId, kind, text } of await listRemarks(datasetId, { isShared: true })) {
    const key = `${assignmentId} ${itemId}`;
    remarks.set(key, { ...remarks.get(key), [kind]: text });
  }
  return remarks;
}

async function loadSubjects(studyId: string): Promise<Map<number, Subject>> {
  const items = await db().$queryRaw<(Subject & { id: number; now: string; shown: string })[]>`
    SELECT i.id, i."isRetired", m.name AS image, t.text AS item,
      coalesce(i.shown->>'term', format('%s (%s + %s)', i.shown->>'compound', i.shown->>'modifier', i.shown->>'head')) AS shown,
      CASE WHEN c.id IS NULL THEN t.text ELSE format('%s (%s + %s)', t.text,
        (SELECT text FROM "Term" WHERE id = c."modifierId"), (SELECT text FROM "Term" WHERE id = c."headId")) END AS now
    FROM "Item" i LEFT JOIN "Compound" c ON c.id = i."compoundId" LEFT JOIN "Image" m ON m.id = i."imageId"
    JOIN "Term" t ON t.id = coalesce(c."termId", m."termId") WHERE i."studyId" = ${studyId}`;
  return new Map(
    items.map(({ id, item, image, shown, now, isRetired }) => [
      id,
      { item, image, isRetired, shown: shown === now ? null : shown },
    ]),
  );
}

/** One row an assignment of this lab's own studies, with a column for each background question. */
export async function exportParticipants(datasetId: string): Promise<ExportRow[]> {
  const studies = await db().study.findMany({
    where: { datasetId, linkToken: { not: null } },
    orderBy: { createdAt: "asc" },
    include: { participants: true },
  });
  const columnsOf = (protocol: unknown): string[] =>
    (protocol as Protocol).background.map(({ prompt }) => `background: ${prompt}`);
  const unasked = Object.fromEntries(
    studies.flatMap(({ protocol }) => columnsOf(protocol)).map((column) => [column, null]),
  );
  const rows: ExportRow[] = [];
  for (const { id, name, source, protocol, participants } of studies) {
    const backgrounds = new Map(
      participants.map((participant) => [
        participant.id,
        (participant.background ?? []) as (string | null)[],
      ]),
    );
    for (const { id: assignment, participantId, standing, failedChecks, minutes } of (
      await listAssignments(id)
    ).reverse()) {
      const answers = columnsOf(protocol).map(
        (column, index) => [column, backgrounds.get(participantId)?.[index] ?? null] as const,
      );
      const rater = pseudonymOf(participantId, source === "simulated");
      rows.push({
        study: name,
        source,
        rater,
        assignment,
        standing,
        failedChecks,
        minutes,
        ...unasked,
        ...Object.fromEntries(answers),
      });
    }
  }
  return rows;
}
