-- CreateEnum
CREATE TYPE "BackupReason" AS ENUM ('daily', 'study', 'requested', 'manual');

-- AlterTable
ALTER TABLE "DashboardShare" ADD COLUMN     "creatorId" TEXT;

-- CreateTable
CREATE TABLE "BackupRequest" (
    "id" TEXT NOT NULL,
    "reason" "BackupReason" NOT NULL,

    CONSTRAINT "BackupRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BackupRecord" (
    "reason" "BackupReason" NOT NULL,
    "takenAt" TIMESTAMPTZ(3) NOT NULL,
    "host" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "bytes" DOUBLE PRECISION NOT NULL,
    "missingFileCount" INTEGER NOT NULL,
    "hasCorpora" BOOLEAN NOT NULL,

    CONSTRAINT "BackupRecord_pkey" PRIMARY KEY ("reason")
);

-- CreateTable
CREATE TABLE "BackupFailure" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "failedAt" TIMESTAMPTZ(3) NOT NULL,
    "host" TEXT NOT NULL,
    "message" TEXT NOT NULL,

    CONSTRAINT "BackupFailure_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "DashboardShare_creatorId_idx" ON "DashboardShare"("creatorId");

-- AddForeignKey
ALTER TABLE "DashboardShare" ADD CONSTRAINT "DashboardShare_creatorId_fkey" FOREIGN KEY ("creatorId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- Backups of earlier versions hold the signing secret and the session tokens, so both are invalidated.
UPDATE "Installation" SET "authSecret" = replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');
DELETE FROM "Session";
DELETE FROM "Verification";

-- A trigger, so that every way of ending a study requests a backup, in the same transaction.
CREATE FUNCTION request_study_backup() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "BackupRequest" ("id", "reason") VALUES (gen_random_uuid(), 'study');
  RETURN NULL;
END $$;

CREATE TRIGGER "Study_request_backup" AFTER UPDATE OF "status", "stopReason" ON "Study" FOR EACH ROW
WHEN ((NEW."status" = 'closed' AND OLD."status" <> 'closed') OR (NEW."stopReason" IS NOT NULL AND OLD."stopReason" IS NULL))
EXECUTE FUNCTION request_study_backup();
