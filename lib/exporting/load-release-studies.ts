import { tallyOf } from "@/lib/formats/release/describe-study";
import { type Collection, collectionSchema, type Manifest } from "@/lib/formats/release/manifest";
import { db } from "@/lib/platform/database";
import { listAssignments } from "@/lib/review/list-assignments";
import { STANDINGS } from "@/lib/review/standing";
import { median } from "@/lib/stats/moments";
import { getLaunchedStudy, isOwnStudy } from "@/lib/studies/find-study";
import type { Protocol } from "@/lib/studies/protocol";

export type ReleasedStudy = Manifest["studies"][number] & { id: string };

export async function loadReleaseStudies(datasetId: string): Promise<ReleasedStudy[]> {
  const rows = await db().study.findMany({
    where: { datasetId, status: { not: "draft" } },
    orderBy: [{ createdAt: "asc" }, { name: "asc" }],
  });
  const studies: ReleasedStudy[] = [];
  for (const row of rows) {
    const { id, name, source } = row;
    // A study that came in a release brought the account of its collection along.
    const { question, scale, collection } = row.protocol as unknown as Protocol & { collection?: Collection };
    studies.push({
      ...{ id, name, source, question, scale },
      collection: isOwnStudy(row) ? await describeCollection(id) : (collection ?? null),
    });
  }
  return studies;
}

async function describeCollection(studyId: string): Promise<Collection> {
  const { protocol, ratersPerItem, status } = await getLaunchedStudy(studyId);
  const assignments = await listAssignments(studyId);
  const accepted = assignments.filter(({ standing }) => standing === "accepted" || standing === "late");
  const days = accepted.map(({ finishedAt }) => finishedAt!.toISOString().slice(0, 10)).sort();
  const raters = await db().participant.findMany({
    where: { studyId, assignments: { some: { verdict: "accepted" } } },
    select: { background: true },
  });
  return collectionSchema.parse({
    protocol,
    ratersPerItem,
    wasClosed: status === "closed",
    firstDay: days[0] ?? null,
    lastDay: days.at(-1) ?? null,
    medianMinutes: median(accepted.map(({ minutes }) => minutes!)),
    standings: tallyOf(assignments, ({ standing }) => STANDINGS[standing].toLowerCase()).sort(),
    background: protocol.background.map(({ prompt }, index) => ({
      prompt,
      answers: tallyOf(
        raters,
        ({ background }) => (background as (string | null)[] | null)?.[index] ?? "no answer",
      ).sort(),
    })),
  } satisfies Collection);
}
