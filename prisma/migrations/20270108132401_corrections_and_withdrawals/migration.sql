-- AlterTable
ALTER TABLE "Correction" ADD COLUMN     "previous" JSONB NOT NULL DEFAULT '{}';

-- AlterTable
ALTER TABLE "Study" ADD COLUMN     "amendmentCount" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "Gold" ADD COLUMN     "withdrawalCount" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "StoredScore" ADD COLUMN     "participantIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[];

-- Earlier corrections have only their text: Changed FIELD from “OLD” to “NEW”; FIELD from none to “NEW”.
UPDATE "Correction" c SET "previous" = (
  SELECT coalesce(jsonb_object_agg(field, CASE WHEN field = 'frequency' AND value ~ '^[0-9.]+(e[+-]?[0-9]+)?$'
    THEN to_jsonb(value::numeric) ELSE to_jsonb(value) END), '{}')
  FROM (
    SELECT match[1] AS field, match[2] AS value
    FROM regexp_matches(c."text", '(?:^Changed|(?<=”|none);) (compound|modifier|head|category|frequency|example) from (?:none|“((?:(?!” to (?:“|none)).)*)”) to ', 'g') AS match
  ) changes
);

-- Earlier frozen golds have no participants. A rating is attributed to a judgement of equal value that counts and is
-- older than the gold. Where there are more such judgements than ratings, the participant stays unknown.
WITH candidates AS (
  SELECT g."id" AS "goldId", i."compoundId", j."aspect", j."value", array_agg(a."participantId" ORDER BY a."id") AS ids
  FROM "Gold" g
  JOIN "GoldStudy" gs ON gs."goldId" = g."id"
  JOIN "CountedJudgement" j ON j."studyId" = gs."studyId"
  JOIN "Assignment" a ON a."id" = j."assignmentId"
  JOIN "Item" i ON i."id" = j."itemId"
  WHERE g."kind" = 'frozen' AND a."finishedAt" <= g."createdAt"
    AND NOT coalesce(g."rule"->'leftOut', '[]') @> to_jsonb(a."participantId")
  GROUP BY 1, 2, 3, 4
), ratings AS (
  SELECT s."goldId", s."compoundId", s."aspect", r."value", r."position",
         row_number() OVER (equal_values ORDER BY r."position") AS "rank", count(*) OVER equal_values AS "count"
  FROM "StoredScore" s, unnest(s."ratings") WITH ORDINALITY r("value", "position")
  WINDOW equal_values AS (PARTITION BY s."goldId", s."compoundId", s."aspect", r."value")
), attributed AS (
  SELECT "goldId", "compoundId", "aspect",
         array_agg(coalesce(CASE WHEN cardinality(ids) <= "count" THEN ids["rank"] END, 0) ORDER BY "position") AS ids
  FROM ratings LEFT JOIN candidates USING ("goldId", "compoundId", "aspect", "value")
  GROUP BY 1, 2, 3
)
UPDATE "StoredScore" s SET "participantIds" = a.ids
FROM attributed a WHERE (a."goldId", a."compoundId", a."aspect") = (s."goldId", s."compoundId", s."aspect");
