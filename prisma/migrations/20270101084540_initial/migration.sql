-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'researcher');

-- CreateEnum
CREATE TYPE "LinkPurpose" AS ENUM ('setup', 'invitation', 'reset');

-- CreateEnum
CREATE TYPE "Category" AS ENUM ('AA', 'AC', 'CA', 'CC');

-- CreateEnum
CREATE TYPE "ImageOrigin" AS ENUM ('text', 'modifier', 'head');

-- CreateEnum
CREATE TYPE "Aspect" AS ENUM ('modifier', 'head', 'phrase', 'alignment');

-- CreateEnum
CREATE TYPE "RaterSource" AS ENUM ('recruited', 'imported', 'simulated');

-- CreateEnum
CREATE TYPE "StudyStatus" AS ENUM ('draft', 'open', 'paused', 'closed');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('accepted', 'excluded');

-- CreateEnum
CREATE TYPE "Pay" AS ENUM ('due', 'withheld', 'paid');

-- CreateEnum
CREATE TYPE "Departure" AS ENUM ('screened', 'returned', 'withdrawn', 'erased');

-- CreateEnum
CREATE TYPE "Skip" AS ENUM ('unknown', 'unloaded');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('queued', 'running', 'finished', 'failed');

-- CreateTable
CREATE TABLE "Installation" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "queuePrefix" TEXT NOT NULL,
    "authSecret" TEXT NOT NULL,
    "address" TEXT,
    "lastUpAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "downSeconds" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "Installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" "Role" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "scope" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AccessLink" (
    "id" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "purpose" "LinkPurpose" NOT NULL,
    "role" "Role",
    "userId" TEXT,
    "invitedById" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AccessLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Dataset" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "language" TEXT NOT NULL,
    "isSample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Dataset_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Term" (
    "id" SERIAL NOT NULL,
    "datasetId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "concreteness" DOUBLE PRECISION,

    CONSTRAINT "Term_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Compound" (
    "id" SERIAL NOT NULL,
    "datasetId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "termId" INTEGER NOT NULL,
    "modifierId" INTEGER NOT NULL,
    "headId" INTEGER NOT NULL,
    "category" "Category",
    "frequency" DOUBLE PRECISION,
    "example" TEXT,

    CONSTRAINT "Compound_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Definition" (
    "id" SERIAL NOT NULL,
    "termId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "source" TEXT NOT NULL,

    CONSTRAINT "Definition_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Image" (
    "id" SERIAL NOT NULL,
    "termId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "origin" "ImageOrigin" NOT NULL,
    "strength" DOUBLE PRECISION,
    "model" TEXT,
    "blobHash" TEXT,

    CONSTRAINT "Image_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImageScore" (
    "imageId" INTEGER NOT NULL,
    "metric" TEXT NOT NULL,
    "value" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ImageScore_pkey" PRIMARY KEY ("imageId","metric")
);

-- CreateTable
CREATE TABLE "Study" (
    "id" TEXT NOT NULL,
    "datasetId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "source" "RaterSource" NOT NULL,
    "status" "StudyStatus" NOT NULL,
    "protocol" JSONB NOT NULL,
    "ratersPerItem" INTEGER,
    "mostPaid" INTEGER,
    "linkToken" TEXT,
    "codes" JSONB,
    "isTrial" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Study_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StudyEvent" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "assignmentId" INTEGER,
    "actor" TEXT,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "StudyEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Item" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "compoundId" INTEGER,
    "imageId" INTEGER,
    "shown" JSONB NOT NULL,
    "isRetired" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Item_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Questionnaire" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "places" INTEGER NOT NULL,
    "isTopUp" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Questionnaire_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuestionnaireItem" (
    "questionnaireId" INTEGER NOT NULL,
    "itemId" INTEGER NOT NULL,

    CONSTRAINT "QuestionnaireItem_pkey" PRIMARY KEY ("questionnaireId","itemId")
);

-- CreateTable
CREATE TABLE "Participant" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "externalId" TEXT,
    "background" JSONB,

    CONSTRAINT "Participant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ParticipantKey" (
    "hash" TEXT NOT NULL,
    "participantId" INTEGER NOT NULL,

    CONSTRAINT "ParticipantKey_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Assignment" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "participantId" INTEGER NOT NULL,
    "questionnaireId" INTEGER,
    "submissionId" TEXT,
    "consent" TEXT,
    "session" INTEGER NOT NULL DEFAULT 0,
    "holdsPlace" BOOLEAN NOT NULL DEFAULT true,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3),
    "deadlineAt" TIMESTAMPTZ(3),
    "comprehensionAnswers" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "finishedAt" TIMESTAMPTZ(3),
    "departure" "Departure",
    "verdict" "Verdict",
    "pay" "Pay",
    "failedChecks" INTEGER,
    "completionCode" TEXT,

    CONSTRAINT "Assignment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Screen" (
    "assignmentId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "participantId" INTEGER NOT NULL,
    "itemId" INTEGER,
    "checkTarget" INTEGER,
    "checkAnswer" INTEGER,
    "skip" "Skip",
    "comment" TEXT NOT NULL DEFAULT '',
    "sentence" TEXT NOT NULL DEFAULT '',
    "milliseconds" INTEGER NOT NULL DEFAULT 0,
    "session" INTEGER NOT NULL DEFAULT 0,
    "counter" INTEGER NOT NULL DEFAULT 0,
    "savedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Screen_pkey" PRIMARY KEY ("assignmentId","position")
);

-- CreateTable
CREATE TABLE "Judgement" (
    "assignmentId" INTEGER NOT NULL,
    "itemId" INTEGER NOT NULL,
    "aspect" "Aspect" NOT NULL,
    "value" DOUBLE PRECISION,

    CONSTRAINT "Judgement_pkey" PRIMARY KEY ("itemId","aspect","assignmentId")
);

-- CreateTable
CREATE TABLE "Gold" (
    "id" TEXT NOT NULL,
    "datasetId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "isDefault" BOOLEAN NOT NULL,
    "scaleMin" DOUBLE PRECISION NOT NULL,
    "scaleMax" DOUBLE PRECISION NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Gold_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GoldStudy" (
    "goldId" TEXT NOT NULL,
    "studyId" TEXT NOT NULL,

    CONSTRAINT "GoldStudy_pkey" PRIMARY KEY ("goldId","studyId")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "datasetId" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "method" TEXT NOT NULL,
    "parameters" JSONB NOT NULL,
    "provenance" JSONB,
    "status" "RunStatus" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "stage" TEXT,
    "error" TEXT,
    "skipped" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Prediction" (
    "runId" TEXT NOT NULL,
    "compoundId" INTEGER NOT NULL,
    "aspect" "Aspect" NOT NULL,
    "score" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Prediction_pkey" PRIMARY KEY ("runId","compoundId","aspect")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "AccessLink_tokenHash_key" ON "AccessLink"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Dataset_name_key" ON "Dataset"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Term_datasetId_text_key" ON "Term"("datasetId", "text");

-- CreateIndex
CREATE UNIQUE INDEX "Compound_termId_key" ON "Compound"("termId");

-- CreateIndex
CREATE INDEX "Compound_modifierId_idx" ON "Compound"("modifierId");

-- CreateIndex
CREATE INDEX "Compound_headId_idx" ON "Compound"("headId");

-- CreateIndex
CREATE UNIQUE INDEX "Compound_datasetId_key_key" ON "Compound"("datasetId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Definition_termId_position_key" ON "Definition"("termId", "position");

-- CreateIndex
CREATE UNIQUE INDEX "Image_termId_name_key" ON "Image"("termId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "Study_linkToken_key" ON "Study"("linkToken");

-- CreateIndex
CREATE UNIQUE INDEX "Study_datasetId_name_key" ON "Study"("datasetId", "name");

-- CreateIndex
CREATE INDEX "StudyEvent_studyId_idx" ON "StudyEvent"("studyId");

-- CreateIndex
CREATE INDEX "StudyEvent_assignmentId_idx" ON "StudyEvent"("assignmentId");

-- CreateIndex
CREATE INDEX "Item_studyId_idx" ON "Item"("studyId");

-- CreateIndex
CREATE INDEX "Item_compoundId_idx" ON "Item"("compoundId");

-- CreateIndex
CREATE INDEX "Item_imageId_idx" ON "Item"("imageId");

-- CreateIndex
CREATE UNIQUE INDEX "Questionnaire_studyId_position_key" ON "Questionnaire"("studyId", "position");

-- CreateIndex
CREATE INDEX "QuestionnaireItem_itemId_idx" ON "QuestionnaireItem"("itemId");

-- CreateIndex
CREATE INDEX "Participant_externalId_idx" ON "Participant"("externalId");

-- CreateIndex
CREATE UNIQUE INDEX "Participant_studyId_externalId_key" ON "Participant"("studyId", "externalId");

-- CreateIndex
CREATE INDEX "ParticipantKey_participantId_idx" ON "ParticipantKey"("participantId");

-- CreateIndex
CREATE INDEX "Assignment_participantId_idx" ON "Assignment"("participantId");

-- CreateIndex
CREATE INDEX "Assignment_questionnaireId_idx" ON "Assignment"("questionnaireId");

-- CreateIndex
CREATE UNIQUE INDEX "Assignment_studyId_submissionId_key" ON "Assignment"("studyId", "submissionId");

-- CreateIndex
CREATE INDEX "Screen_itemId_idx" ON "Screen"("itemId");

-- CreateIndex
CREATE UNIQUE INDEX "Screen_participantId_itemId_key" ON "Screen"("participantId", "itemId");

-- CreateIndex
CREATE INDEX "Judgement_assignmentId_idx" ON "Judgement"("assignmentId");

-- CreateIndex
CREATE UNIQUE INDEX "Gold_datasetId_name_key" ON "Gold"("datasetId", "name");

-- CreateIndex
CREATE INDEX "Run_status_idx" ON "Run"("status");

-- CreateIndex
CREATE UNIQUE INDEX "Run_datasetId_label_key" ON "Run"("datasetId", "label");

-- CreateIndex
CREATE INDEX "Prediction_compoundId_idx" ON "Prediction"("compoundId");

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccessLink" ADD CONSTRAINT "AccessLink_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccessLink" ADD CONSTRAINT "AccessLink_invitedById_fkey" FOREIGN KEY ("invitedById") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Term" ADD CONSTRAINT "Term_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compound" ADD CONSTRAINT "Compound_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compound" ADD CONSTRAINT "Compound_termId_fkey" FOREIGN KEY ("termId") REFERENCES "Term"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compound" ADD CONSTRAINT "Compound_modifierId_fkey" FOREIGN KEY ("modifierId") REFERENCES "Term"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Compound" ADD CONSTRAINT "Compound_headId_fkey" FOREIGN KEY ("headId") REFERENCES "Term"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Definition" ADD CONSTRAINT "Definition_termId_fkey" FOREIGN KEY ("termId") REFERENCES "Term"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_termId_fkey" FOREIGN KEY ("termId") REFERENCES "Term"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImageScore" ADD CONSTRAINT "ImageScore_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Study" ADD CONSTRAINT "Study_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StudyEvent" ADD CONSTRAINT "StudyEvent_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StudyEvent" ADD CONSTRAINT "StudyEvent_assignmentId_fkey" FOREIGN KEY ("assignmentId") REFERENCES "Assignment"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Item" ADD CONSTRAINT "Item_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Item" ADD CONSTRAINT "Item_compoundId_fkey" FOREIGN KEY ("compoundId") REFERENCES "Compound"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Item" ADD CONSTRAINT "Item_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Questionnaire" ADD CONSTRAINT "Questionnaire_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "QuestionnaireItem" ADD CONSTRAINT "QuestionnaireItem_questionnaireId_fkey" FOREIGN KEY ("questionnaireId") REFERENCES "Questionnaire"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "QuestionnaireItem" ADD CONSTRAINT "QuestionnaireItem_itemId_fkey" FOREIGN KEY ("itemId") REFERENCES "Item"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Participant" ADD CONSTRAINT "Participant_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ParticipantKey" ADD CONSTRAINT "ParticipantKey_participantId_fkey" FOREIGN KEY ("participantId") REFERENCES "Participant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_participantId_fkey" FOREIGN KEY ("participantId") REFERENCES "Participant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_questionnaireId_fkey" FOREIGN KEY ("questionnaireId") REFERENCES "Questionnaire"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Screen" ADD CONSTRAINT "Screen_assignmentId_fkey" FOREIGN KEY ("assignmentId") REFERENCES "Assignment"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Screen" ADD CONSTRAINT "Screen_participantId_fkey" FOREIGN KEY ("participantId") REFERENCES "Participant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Screen" ADD CONSTRAINT "Screen_itemId_fkey" FOREIGN KEY ("itemId") REFERENCES "Item"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_assignmentId_fkey" FOREIGN KEY ("assignmentId") REFERENCES "Assignment"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_itemId_fkey" FOREIGN KEY ("itemId") REFERENCES "Item"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Gold" ADD CONSTRAINT "Gold_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GoldStudy" ADD CONSTRAINT "GoldStudy_goldId_fkey" FOREIGN KEY ("goldId") REFERENCES "Gold"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GoldStudy" ADD CONSTRAINT "GoldStudy_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Prediction" ADD CONSTRAINT "Prediction_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Prediction" ADD CONSTRAINT "Prediction_compoundId_fkey" FOREIGN KEY ("compoundId") REFERENCES "Compound"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- What Prisma's schema cannot express.

ALTER TABLE "Installation" ADD CONSTRAINT "Installation_single_row" CHECK ("id" = 1);
ALTER TABLE "Item" ADD CONSTRAINT "Item_one_subject" CHECK (num_nonnulls("compoundId", "imageId") = 1);
ALTER TABLE "Screen" ADD CONSTRAINT "Screen_item_or_check" CHECK (num_nonnulls("itemId", "checkTarget") = 1);
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_verdict_once_finished" CHECK (("finishedAt" IS NULL) = ("verdict" IS NULL));
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_no_place_after_leaving" CHECK ("departure" IS NULL OR NOT "holdsPlace");
ALTER TABLE "Assignment" ADD CONSTRAINT "Assignment_no_place_once_excluded" CHECK ("verdict" IS DISTINCT FROM 'excluded' OR NOT "holdsPlace");
ALTER TABLE "Image" ADD CONSTRAINT "Image_strength_in_sweeps" CHECK (("origin" = 'text') = ("strength" IS NULL));
-- NaN sorts above Infinity in PostgreSQL, so these refuse it too.
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_finite" CHECK (abs("value") < 'Infinity');
ALTER TABLE "Prediction" ADD CONSTRAINT "Prediction_finite" CHECK (abs("score") < 'Infinity');
CREATE UNIQUE INDEX "Gold_one_default" ON "Gold" ("datasetId") WHERE "isDefault";
CREATE UNIQUE INDEX "Assignment_one_at_a_time" ON "Assignment" ("participantId") WHERE "finishedAt" IS NULL AND "departure" IS NULL;

INSERT INTO "Installation" ("queuePrefix", "authSecret")
VALUES ('compoundlab-' || gen_random_uuid(), replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', ''));

-- Per item and aspect, the first N accepted judgements count, place-holders first. The rest are surplus.
-- "studyId" is in the partition so that a filter on it reaches the tables.
CREATE VIEW "CountedJudgement" AS
SELECT "studyId", "assignmentId", "itemId", "aspect", "value"
FROM (
  SELECT a."studyId", j."assignmentId", j."itemId", j."aspect", j."value", s."ratersPerItem",
         row_number() OVER (
           PARTITION BY a."studyId", j."itemId", j."aspect"
           ORDER BY a."holdsPlace" DESC, a."finishedAt", a."id"
         ) AS "rank"
  FROM "Judgement" j
  JOIN "Assignment" a ON a."id" = j."assignmentId"
  JOIN "Study" s ON s."id" = a."studyId"
  JOIN "Item" i ON i."id" = j."itemId"
  WHERE a."verdict" = 'accepted' AND j."value" IS NOT NULL AND NOT i."isRetired"
) ranked
WHERE "ratersPerItem" IS NULL OR "rank" <= "ratersPerItem";

-- The time by which places expire. It stands still from 10 seconds after the last heartbeat of a web process,
-- so that our own downtime never costs anyone their place.
CREATE FUNCTION lab_now() RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT least(now(), "lastUpAt" + interval '10 seconds') - make_interval(secs => "downSeconds") FROM "Installation"
$$;

-- Each questionnaire's places: filled by accepted work, held by someone who is working, or free.
CREATE VIEW "Places" AS
SELECT *, greatest(0, "places" - "filled" - "held") AS "free"
FROM (
  SELECT q."studyId", q."id" AS "questionnaireId", q."position", q."places",
         count(*) FILTER (WHERE a."verdict" = 'accepted')::int AS "filled",
         count(*) FILTER (WHERE a."finishedAt" IS NULL AND a."holdsPlace" AND a."expiresAt" > (SELECT lab_now()))::int AS "held"
  FROM "Questionnaire" q
  LEFT JOIN "Assignment" a ON a."questionnaireId" = q."id"
  GROUP BY q."studyId", q."id"
) taken;
