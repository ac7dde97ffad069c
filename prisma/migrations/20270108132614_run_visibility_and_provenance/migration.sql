-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "isHidden" BOOLEAN NOT NULL DEFAULT false;

-- Provenance that used to be inferred from labels is stored. Other imported runs remain undeclared.
UPDATE "Run" SET provenance = coalesce(provenance, '{}') || CASE
    WHEN label ~* '(?<!dif)fusion' THEN '{"fit": "fitted"}'
    WHEN label ~* 'gpt|(?<!smo)llm|claude|gemini|llama|qwen|mistral' THEN '{"fit": "unfitted", "isLlm": true}'
    WHEN provenance->>'source' = 'ComposiGen' OR EXISTS (SELECT FROM "RunVector" WHERE "runId" = "Run".id)
      THEN '{"fit": "unfitted"}'
    ELSE '{}'
  END::jsonb
WHERE method = 'imported' AND provenance->>'madeBy' IS NULL;

-- A tuned apt run recorded its gold only among its details.
UPDATE "Run" SET provenance = provenance || jsonb_build_object('fittedOn', provenance->'details'->>'tuned on')
WHERE provenance->'details'->>'tuned on' IS NOT NULL AND provenance->>'fittedOn' IS NULL;

-- Jobs that lost results to a failing server, recognised by the recorded reasons. The pattern of permanent
-- rejections is INPUT_REJECTION in lib/models/remote/refusals.ts.
CREATE TEMPORARY TABLE partial_jobs AS
SELECT DISTINCT id FROM (
  SELECT id, gap->>'reason' AS reason FROM "Run", jsonb_array_elements(skipped) gap
    WHERE jsonb_typeof(skipped) = 'array'
  UNION ALL SELECT id, sentence FROM "Run", jsonb_array_elements_text(provenance->'account') sentence
  UNION ALL SELECT j.id, l.text FROM "Job" j JOIN "JobLine" l ON l."jobId" = j.id
    WHERE j.kind = 'generate' AND j.status = 'finished' AND (j.provenance->'details'->>'failed')::int > 0
) reasons
WHERE reason ~ 'The server .+ (answered|did not answer|broke off|cannot be reached|is out of service|is limiting)'
  AND reason !~* 'status (413|4\d\d.*(moderation|flagged|content.?(policy|filter)|safety|context|too (long|large)))'
UNION SELECT id FROM "Run", jsonb_array_elements_text(provenance->'account') sentence
  WHERE parameters->>'chatModel' LIKE 'server:%' AND sentence LIKE 'It has glosses for only %';
UPDATE "Run" SET provenance = coalesce(provenance, '{}') || '{"isPartial": true}' WHERE id IN (TABLE partial_jobs);
UPDATE "Job" SET provenance = coalesce(provenance, '{}') || '{"isPartial": true}' WHERE id IN (TABLE partial_jobs);
DROP TABLE partial_jobs;

-- A run inherits these properties from the runs that its parameters name or that it read, transitively.
CREATE TEMPORARY TABLE run_ancestors AS
WITH RECURSIVE edges AS (
  SELECT r.id, s.id AS "sourceId" FROM "Run" r
  JOIN "Run" s ON s."datasetId" = r."datasetId" AND s."isCurrent" AND s."finishedAt" <= r."finishedAt" AND (
    s.label IN (r.parameters->>'text', r.parameters->>'image', r.parameters->>'run')
    OR r.parameters->'runs' @> to_jsonb(s.label) OR r.provenance->'runsRead' @> to_jsonb(s.label))
  WHERE r."isCurrent" AND r.method <> 'imported'
), closure AS (
  TABLE edges UNION SELECT c.id, e."sourceId" FROM closure c JOIN edges e ON e.id = c."sourceId"
)
SELECT c.id,
  bool_or(s.provenance->>'fittedOn' IS NOT NULL OR s.provenance->>'fit' = 'fitted') AS "isFitted",
  bool_or(s.method = 'imported' AND s.provenance->>'madeBy' IS NULL AND s.provenance->>'fit' IS NULL) AS "isUnknown",
  bool_or(s.provenance->>'isPartial' = 'true') AS "isPartial"
FROM closure c JOIN "Run" s ON s.id = c."sourceId" GROUP BY c.id;
UPDATE "Run" r SET provenance = provenance || jsonb_build_object('fit', CASE WHEN a."isFitted" THEN 'fitted' ELSE 'unknown' END)
FROM run_ancestors a WHERE a.id = r.id AND (a."isFitted" OR a."isUnknown") AND provenance->>'fittedOn' IS NULL;
UPDATE "Run" SET provenance = provenance || '{"isPartial": true}' WHERE id IN (SELECT id FROM run_ancestors WHERE "isPartial");
UPDATE "Job" SET provenance = provenance || '{"isPartial": true}' WHERE id IN (SELECT id FROM run_ancestors WHERE "isPartial");
DROP TABLE run_ancestors;
