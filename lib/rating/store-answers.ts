import { pool } from "@/lib/platform/database";
import { gatherCalls } from "@/lib/platform/gather-calls";
import type { FrozenStudy } from "@/lib/studies/frozen-study";
import { QUESTION_TYPES } from "@/lib/studies/question-types/registry";
import type { Answer } from "./wire";

const MOST_SAVES_A_COMMIT = 200;
/** A page sends more only after being offline. With full comments, they would make a shared statement huge. */
const MOST_ANSWERS_TO_SHARE = 5;

export interface Save {
  assignmentId: number;
  keyHash: string;
  /** At most one for each position. */
  answers: Answer[];
}

export interface Receipt {
  assignmentId: number;
  session: number;
  /** False if an answer does not belong to the questionnaire. Then none was stored. */
  fits: boolean;
  /** They had lost their place, and may get it back. */
  isBack: boolean;
  amendmentCount: number;
}

const SENT = `sent(position int, session int, counter int, ratings int[], skip "Skip", comment text, sentence text, milliseconds int)`;

// One statement, so one round trip and one commit. Of each save it stores all of the answers or none.
const statement = (whenLocked: string): string => `
  WITH checked AS MATERIALIZED (
    SELECT own.*, save.answers, NOT EXISTS (
      SELECT FROM json_to_recordset(save.answers) AS ${SENT}
      LEFT JOIN LATERAL (SELECT * FROM "Screen" WHERE "assignmentId" = own.id AND position = sent.position LIMIT 1) s ON true
      WHERE s.position IS NULL OR sent.session > own.session
         OR CASE WHEN s."itemId" IS NULL THEN sent.skip IS NOT NULL ELSE cardinality(sent.ratings) <> cardinality($5::"Aspect"[]) END
         OR ($6 AND NOT CASE WHEN s."itemId" IS NULL THEN sent.ratings[1] BETWEEN $7 AND $8
               ELSE sent.ratings[1] BETWEEN 1 AND (SELECT cardinality(sweep) + 1 FROM "Item" WHERE id = s."itemId") END)
    ) AS fits
    FROM json_to_recordset($1) AS save("assignmentId" int, "keyHash" text, answers json), LATERAL (
      SELECT a.id, a."studyId", a.session, a."holdsPlace" FROM "Assignment" a
      WHERE a.id = save."assignmentId" AND a."participantId" = (SELECT "participantId" FROM "ParticipantKey" WHERE hash = save."keyHash")
        AND a."finishedAt" IS NULL AND a.departure IS NULL AND a."expiresAt" + make_interval(secs => $3) > (SELECT lab_now())
      LIMIT 1 FOR NO KEY UPDATE ${whenLocked}
    ) own
    WHERE own."studyId" = $2
  ), saved AS (
    UPDATE "Screen" s SET session = sent.session, counter = sent.counter, skip = sent.skip, comment = sent.comment,
      sentence = sent.sentence, milliseconds = sent.milliseconds, "savedAt" = now(),
      "checkAnswer" = CASE WHEN s."itemId" IS NULL THEN sent.ratings[1] END
    FROM checked, json_to_recordset(checked.answers) AS ${SENT}
    WHERE checked.fits AND s."assignmentId" = checked.id AND s.position = sent.position
      AND (s.session, s.counter) < (sent.session, sent.counter)
    RETURNING s."assignmentId", s."itemId", sent.ratings
  ), judged AS (
    INSERT INTO "Judgement" ("assignmentId", "itemId", aspect, value)
    SELECT saved."assignmentId", saved."itemId", asked.aspect, saved.ratings[asked.place]
    FROM saved, unnest($5::"Aspect"[]) WITH ORDINALITY asked(aspect, place) WHERE saved."itemId" IS NOT NULL
    ON CONFLICT ("itemId", aspect, "assignmentId") DO UPDATE SET value = excluded.value
  ), extended AS (
    UPDATE "Assignment" SET "expiresAt" = least("deadlineAt", (SELECT lab_now()) + make_interval(secs => $4))
    -- The row is wide, so it is not rewritten to gain under a hundredth of the idle time.
    WHERE id = ANY (ARRAY(SELECT "assignmentId" FROM saved)) AND "expiresAt" < (SELECT lab_now()) + 0.99 * make_interval(secs => $4)
  )
  SELECT id AS "assignmentId", session, fits, NOT "holdsPlace" AND id IN (SELECT "assignmentId" FROM saved) AS "isBack",
    (SELECT "amendmentCount" FROM "Study" WHERE id = $2) AS "amendmentCount"
  FROM checked`;

const TOGETHER = { name: "save together", text: statement("SKIP LOCKED") };
const ALONE = { name: "save alone", text: statement("") };

async function store(how: typeof ALONE, { id, protocol }: FrozenStudy, saves: Save[]): Promise<Receipt[]> {
  const { question, graceMinutes, idleMinutes, scale } = protocol;
  const { rows } = await pool().query<Receipt>({
    ...how,
    values: [
      ...[JSON.stringify(saves), id, graceMinutes * 60, idleMinutes * 60],
      ...[QUESTION_TYPES[question].aspects(protocol), question === "pick", scale.min, scale.max],
    ],
  });
  return rows;
}

/** Gives no receipt for an assignment that is locked, or for its second save, which would clash with its first. */
const storeTogether = gatherCalls(
  MOST_SAVES_A_COMMIT,
  async (calls: { study: FrozenStudy; save: Save }[]) => {
    const chosen = new Map(calls.toReversed().map(({ save }) => [save.assignmentId, save]));
    const receipts = await store(TOGETHER, calls[0]!.study, [...chosen.values()]);
    const receiptOf = new Map(receipts.map((receipt) => [chosen.get(receipt.assignmentId), receipt]));
    return calls.map(({ save }) => receiptOf.get(save));
  },
);

/**
 * Resolves after the commit, which saves that come together share. One that could not go with the others
 * is tried alone, so nobody waits for another's lock. No receipt means that the assignment takes no answers.
 */
export async function storeAnswers(study: FrozenStudy, save: Save): Promise<Receipt | undefined> {
  const shared =
    save.answers.length <= MOST_ANSWERS_TO_SHARE ? await storeTogether(study.id, { study, save }) : undefined;
  return shared ?? (await store(ALONE, study, [save]))[0];
}
