// What annotators wrote in their own words, which can name them.
import { z } from "zod";
import { type Paging, pagingOf } from "@/lib/paginate";
import { parseInput } from "@/lib/parse-input";
import { db, Prisma } from "@/lib/platform/database";
import { pseudonymOf } from "@/lib/review/standing";

const REMARK_KINDS = ["comment", "sentence"] as const;
const PROLIFIC_ID = /\b[0-9a-f]{24}\b/gi;
/** A shorter id, such as the label "7" of a personal link, would blank out ordinary words. */
const SHORTEST_HIDDEN_ID = 5;

export interface Remark {
  assignmentId: number;
  itemId: number;
  position: number;
  kind: (typeof REMARK_KINDS)[number];
  text: string;
  item: string;
  study: string;
  rater: string;
  /** An admin has read it and let it into exports. */
  isShared: boolean;
}

type StoredRemark = Omit<Remark, "rater"> & {
  participantId: number;
  simulated: boolean;
  ids: (string | null)[];
};

interface RemarkFilter {
  compoundId?: number;
  isShared?: boolean;
}

/** Only finished questionnaires, whose texts can no longer change after someone has read them. */
const remarksOf = (datasetId: string, { compoundId, isShared }: RemarkFilter): Prisma.Sql => Prisma.sql`
  FROM "Screen" s JOIN "Assignment" a ON a.id = s."assignmentId" JOIN "Study" y ON y.id = a."studyId"
  JOIN "Participant" p ON p.id = a."participantId" JOIN "Item" i ON i.id = s."itemId"
  CROSS JOIN LATERAL (VALUES ('comment', s.comment, s."sharesComment"), ('sentence', s.sentence, s."sharesSentence")) r (kind, text, "isShared")
  WHERE y."datasetId" = ${datasetId} AND a."finishedAt" IS NOT NULL AND r.text <> ''
    -- Lets PostgreSQL pass over the screens without text before it joins anything.
    AND (s.comment <> '' OR s.sentence <> '')
    ${compoundId === undefined ? Prisma.empty : Prisma.sql`AND i."compoundId" = ${compoundId}`}
    ${isShared === undefined ? Prisma.empty : Prisma.sql`AND r."isShared" = ${isShared}`}`;

export async function listRemarks(
  datasetId: string,
  filter: RemarkFilter,
  paging?: Pick<Paging, "skip" | "take">,
): Promise<Remark[]> {
  const rows = await db().$queryRaw<StoredRemark[]>`
    SELECT s."assignmentId", s."itemId", s.position, r.*, coalesce(i.shown->>'compound', i.shown->>'term') AS item, y.name AS study,
      a."participantId", y.source = 'simulated' AS simulated, json_build_array(p."externalId", a."submissionId") AS ids
    ${remarksOf(datasetId, filter)}
    ORDER BY a.id, s.position, r.kind OFFSET ${paging?.skip ?? 0} LIMIT ${paging?.take ?? null}`;
  return rows.map(({ participantId, simulated, ids, text, ...remark }) => ({
    ...remark,
    rater: pseudonymOf(participantId, simulated),
    text: withoutIds(text, ids),
  }));
}

export async function countRemarks(datasetId: string, filter: RemarkFilter = {}): Promise<number> {
  const [row] = await db().$queryRaw<
    { count: number }[]
  >`SELECT count(*)::int ${remarksOf(datasetId, filter)}`;
  return row!.count;
}

export async function browseRemarks(
  datasetId: string,
  wantedPage: string | undefined,
): Promise<Paging & { remarks: Remark[] }> {
  const paging = pagingOf(await countRemarks(datasetId), wantedPage);
  return { ...paging, remarks: await listRemarks(datasetId, {}, paging) };
}

const decisionsSchema = z.object({
  decisions: z
    .array(
      z.object({
        assignmentId: z.int32(),
        position: z.int32(),
        kind: z.enum(REMARK_KINDS),
        isShared: z.boolean(),
      }),
    )
    .max(1000),
});

export async function decideRemarks(datasetId: string, input: unknown): Promise<void> {
  const { decisions } = parseInput(decisionsSchema, input);
  await db().$transaction(
    decisions.map(({ assignmentId, position, kind, isShared }) =>
      db().screen.updateMany({
        where: { assignmentId, position, assignment: { finishedAt: { not: null }, study: { datasetId } } },
        data: kind === "comment" ? { sharesComment: isShared } : { sharesSentence: isShared },
      }),
    ),
  );
}

/** Annotators who fear for their pay paste their panel id into the comment box. */
function withoutIds(text: string, ids: (string | null)[]): string {
  return ids
    .filter((id): id is string => id !== null && id.length >= SHORTEST_HIDDEN_ID)
    .reduce((rest, id) => rest.replaceAll(id, "[id]"), text.replace(PROLIFIC_ID, "[id]"));
}
