-- CreateEnum
CREATE TYPE "GoldKind" AS ENUM ('live', 'means', 'frozen');

-- AlterTable
ALTER TABLE "Gold" ADD COLUMN     "kind" "GoldKind" NOT NULL DEFAULT 'live',
ADD COLUMN     "rule" JSONB;

-- CreateTable
CREATE TABLE "StoredScore" (
    "goldId" TEXT NOT NULL,
    "compoundId" INTEGER NOT NULL,
    "aspect" "Aspect" NOT NULL,
    "mean" DOUBLE PRECISION NOT NULL,
    "sd" DOUBLE PRECISION,
    "n" INTEGER,
    "ratings" DOUBLE PRECISION[] DEFAULT ARRAY[]::DOUBLE PRECISION[],

    CONSTRAINT "StoredScore_pkey" PRIMARY KEY ("goldId","compoundId","aspect")
);

-- CreateIndex
CREATE INDEX "StoredScore_compoundId_idx" ON "StoredScore"("compoundId");

-- AddForeignKey
ALTER TABLE "StoredScore" ADD CONSTRAINT "StoredScore_goldId_fkey" FOREIGN KEY ("goldId") REFERENCES "Gold"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StoredScore" ADD CONSTRAINT "StoredScore_compoundId_fkey" FOREIGN KEY ("compoundId") REFERENCES "Compound"("id") ON DELETE NO ACTION ON UPDATE CASCADE;
