import type { HeldPicture } from "@/lib/generation/materials";
import { groupBy } from "@/lib/group-by";
import { db } from "@/lib/platform/database";
import type { ConstituentRole } from "@/lib/semantics/vocabulary";
import { loadFirstParticipantIds, selectFirstAnswers } from "./identify-people";

export interface PickStudy {
  id: string;
  name: string;
  isSimulated: boolean;
}

/** Those with a pick that counts. Those of people come first. */
export function listPickStudies(datasetId: string): Promise<PickStudy[]> {
  return db().$queryRaw`
    SELECT id, name, source = 'simulated' AS "isSimulated" FROM "Study" s
    WHERE "datasetId" = ${datasetId} AND protocol->>'question' = 'pick' AND EXISTS (
      SELECT FROM "Assignment" a JOIN "Judgement" j ON j."assignmentId" = a.id JOIN "Item" i ON i.id = j."itemId"
      WHERE a."studyId" = s.id AND verdict = 'accepted' AND j.value IS NOT NULL AND NOT i."isRetired")
    ORDER BY 3, "createdAt"`;
}

export interface PickedSweep {
  compoundId: number;
  termId: number;
  compound: string;
  role: ConstituentRole;
  /** As they were shown, replaced or not. */
  pictures: (Pick<HeldPicture, "id" | "scores"> & { strength: number })[];
  /** The counted ones, ascending; see lib/semantics/picks.ts. */
  picks: number[];
}

/**
 * One sweep for each compound and role. Studies that showed the same pictures are pooled, with one pick a person.
 * Picks among different pictures cannot be, so then the newest study's sweep counts.
 */
export async function loadPickedSweeps(studies: PickStudy[]): Promise<PickedSweep[]> {
  if (new Set(studies.map(({ isSimulated }) => isSimulated)).size > 1)
    throw new Error("Simulated picks are never pooled with people's.");
  const studyIds = studies.map(({ id }) => id);
  const firstIds = await loadFirstParticipantIds(studyIds);
  const rows = await db().$queryRaw<(PickedSweep & { participantIds: number[] })[]>`
    SELECT c.id AS "compoundId", t.id AS "termId", t.text AS compound, m.origin::text AS role, picked.picks, picked."participantIds",
      (SELECT json_agg(json_build_object('id', p.id, 'strength', p.strength, 'scores',
         (SELECT coalesce(json_object_agg(metric, json_build_object('value', value, 'model', s.model, 'text', s.text)), '{}')
          FROM "ImageScore" s WHERE "imageId" = p.id)) ORDER BY step.place)
       FROM unnest(picked.sweep) WITH ORDINALITY step(id, place) JOIN "Image" p USING (id)) AS pictures
    FROM (
      SELECT i.sweep, json_agg(j.value ORDER BY j.value, a.id) AS picks,
        json_agg(a."participantId" ORDER BY j.value, a.id) AS "participantIds", max(y."createdAt") AS newest
      FROM "CountedJudgement" j JOIN "Item" i ON i.id = j."itemId" JOIN "Study" y ON y.id = i."studyId"
      JOIN "Assignment" a ON a.id = j."assignmentId"
      WHERE j."studyId" = ANY(${studyIds}::text[]) AND j.aspect = 'pick' GROUP BY i.sweep
    ) picked
    JOIN "Image" m ON m.id = picked.sweep[1] JOIN "Term" t ON t.id = m."termId" JOIN "Compound" c ON c."termId" = t.id
    ORDER BY c.id, m.origin, newest, picked.sweep`;
  const sweeps = rows.map(({ participantIds, picks, ...sweep }) => ({
    ...sweep,
    picks: selectFirstAnswers(participantIds, firstIds).map((index) => picks[index]!),
  }));
  return [...groupBy(sweeps, ({ compoundId, role }) => `${compoundId} ${role}`).values()].map((rivals) =>
    rivals.at(-1)!,
  );
}

export function strengthsOf({ pictures }: PickedSweep): number[] {
  return pictures.map(({ strength }) => strength);
}
