import { listCompounds } from "@/lib/datasets/list-compounds";
import { db } from "@/lib/platform/database";
import { classOf } from "@/lib/semantics/concreteness";
import { CATEGORIES, type Scale } from "@/lib/semantics/vocabulary";
import type { Measure } from "@/lib/stats/measures";
import { mean, sampleSd } from "@/lib/stats/moments";
import { correlate, type Estimate } from "./correlate";

export const ALIGNMENT_GROUPS = [
  "compound",
  "head",
  "modifier",
  "headmod",
  ...CATEGORIES.toReversed(),
  "C",
  "A",
  "all",
] as const;
export type AlignmentGroup = (typeof ALIGNMENT_GROUPS)[number];

export interface AlignmentStudy {
  id: string;
  name: string;
  isSimulated: boolean;
  scale: Scale;
}

/** Those of people come first. */
export async function listAlignmentStudies(datasetId: string): Promise<AlignmentStudy[]> {
  return db().$queryRaw`
    SELECT id, name, source = 'simulated' AS "isSimulated", protocol->'scale' AS scale FROM "Study" s
    WHERE "datasetId" = ${datasetId} AND protocol->>'question' = 'alignment'
      AND EXISTS (SELECT FROM "Assignment" WHERE "studyId" = s.id AND verdict = 'accepted')
    ORDER BY 3, "createdAt"`;
}

export interface RatedPicture {
  term: string;
  compoundId: number | undefined;
  ratings: number[];
  /** By metric. */
  scores: Record<string, number>;
  /** Its term's role first. */
  groups: AlignmentGroup[];
}

export async function loadRatedPictures(datasetId: string, studyId: string): Promise<RatedPicture[]> {
  type Row = Pick<RatedPicture, "term" | "ratings" | "scores"> & {
    termId: number;
    concreteness: number | null;
  };
  const rows = await db().$queryRaw<Row[]>`
    SELECT t.id AS "termId", t.text AS term, t.concreteness, json_agg(j.value ORDER BY j.value) AS ratings,
      (SELECT coalesce(json_object_agg(metric, value), '{}') FROM "ImageScore" WHERE "imageId" = m.id) AS scores
    FROM "CountedJudgement" j JOIN "Item" i ON i.id = j."itemId" JOIN "Image" m ON m.id = i."imageId" JOIN "Term" t ON t.id = m."termId"
    WHERE j."studyId" = ${studyId} GROUP BY m.id, t.id ORDER BY m.id`;
  const compounds = await listCompounds(datasetId);
  const byTerm = new Map(compounds.map((compound) => [compound.termId, compound]));
  const [modifiers, heads] = [
    new Set(compounds.map((c) => c.modifierId)),
    new Set(compounds.map((c) => c.headId)),
  ];

  return rows.map(({ termId, concreteness, ...picture }) => {
    const compound = byTerm.get(termId);
    const role = compound
      ? "compound"
      : !heads.has(termId)
        ? "modifier"
        : modifiers.has(termId)
          ? "headmod"
          : "head";
    const category = compound ? compound.category : classOf(concreteness);
    return {
      ...picture,
      compoundId: compound?.id,
      groups: category ? [role, category, "all"] : [role, "all"],
    };
  });
}

export interface AlignmentRow extends Estimate {
  metric: string;
  group: AlignmentGroup;
  humanMean: number;
  /** The mean of the pictures' own SDs. */
  humanMeanSd: number | null;
  scoreMean: number;
  /** The SD over pictures. */
  scoreSd: number | null;
}

/** How well each image score tracks the raters, by the kind of term, as in Table 3 of ComposiGen. */
export function evaluateAlignment(pictures: RatedPicture[], measure: Measure): AlignmentRow[] {
  const metrics = [...new Set(pictures.flatMap(({ scores }) => Object.keys(scores)))].sort();
  return metrics.flatMap((metric) =>
    ALIGNMENT_GROUPS.flatMap((group) => {
      const members = pictures.filter(
        ({ groups, scores }) => groups.includes(group) && Object.hasOwn(scores, metric),
      );
      if (members.length === 0) return [];
      const human = members.map(({ ratings }, index) => ({
        compoundId: index,
        family: index,
        mean: mean(ratings),
      }));
      const scores = members.map((picture) => picture.scores[metric]!);
      const sds = members.flatMap(({ ratings }) => sampleSd(ratings) ?? []);
      return {
        ...{ metric, group, ...correlate(human, [new Map(scores.entries())], measure)[0]! },
        humanMean: mean(human.map((picture) => picture.mean)),
        humanMeanSd: sds.length === 0 ? null : mean(sds),
        scoreMean: mean(scores),
        scoreSd: sampleSd(scores),
      };
    }),
  );
}

/** The one with this name, or else the first. */
export function findAlignmentStudy(
  studies: AlignmentStudy[],
  name: string | undefined,
): AlignmentStudy | undefined {
  return studies.find((study) => study.name === name) ?? studies[0];
}
