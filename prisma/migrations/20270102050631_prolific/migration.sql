-- CreateEnum
CREATE TYPE "BonusState" AS ENUM ('quoted', 'unconfirmed', 'paid', 'unpaid');

-- CreateTable
CREATE TABLE "ProlificConnection" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "token" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "projects" JSONB NOT NULL,

    CONSTRAINT "ProlificConnection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProlificStudy" (
    "studyId" TEXT NOT NULL,
    "remoteId" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "places" INTEGER NOT NULL,
    "reward" INTEGER NOT NULL,
    "entryUrl" TEXT NOT NULL,
    "isPausedByLab" BOOLEAN NOT NULL DEFAULT false,
    "polledInStatus" "StudyStatus",
    "nextPollAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "syncedAt" TIMESTAMPTZ(3),
    "syncError" TEXT,

    CONSTRAINT "ProlificStudy_pkey" PRIMARY KEY ("studyId")
);

-- CreateTable
CREATE TABLE "ProlificSubmission" (
    "studyId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "claimHash" TEXT,
    "submissionId" TEXT,
    "externalId" TEXT,
    "isErased" BOOLEAN NOT NULL DEFAULT false,
    "status" TEXT NOT NULL,
    "enteredCode" TEXT,
    "isReturnRequested" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ProlificSubmission_pkey" PRIMARY KEY ("studyId","hash")
);

-- CreateTable
CREATE TABLE "ProlificBonus" (
    "id" TEXT NOT NULL,
    "studyId" TEXT NOT NULL,
    "remoteId" TEXT NOT NULL,
    "submissionHashes" TEXT[],
    "amountEach" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "earlierBonuses" INTEGER NOT NULL,
    "state" "BonusState" NOT NULL DEFAULT 'quoted',
    "sentAt" TIMESTAMPTZ(3),

    CONSTRAINT "ProlificBonus_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "ProlificStudy_remoteId_key" ON "ProlificStudy"("remoteId");

-- CreateIndex
CREATE UNIQUE INDEX "ProlificBonus_remoteId_key" ON "ProlificBonus"("remoteId");

-- CreateIndex
CREATE INDEX "ProlificBonus_studyId_idx" ON "ProlificBonus"("studyId");

-- AddForeignKey
ALTER TABLE "ProlificStudy" ADD CONSTRAINT "ProlificStudy_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProlificSubmission" ADD CONSTRAINT "ProlificSubmission_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "ProlificStudy"("studyId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProlificBonus" ADD CONSTRAINT "ProlificBonus_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "ProlificStudy"("studyId") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "ProlificConnection" ADD CONSTRAINT "ProlificConnection_is_single" CHECK ("id" = 1);
