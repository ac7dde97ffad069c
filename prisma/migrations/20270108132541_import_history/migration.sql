-- CreateTable
CREATE TABLE "Import" (
    "id" TEXT NOT NULL,
    "datasetId" TEXT NOT NULL,
    "position" SERIAL NOT NULL,
    "kind" TEXT NOT NULL,
    "actor" TEXT,
    "files" JSONB NOT NULL,
    "decisions" JSONB NOT NULL,
    "summary" JSONB NOT NULL,
    "previousDefaultGoldId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Import_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImportClaim" (
    "importId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "owned" JSONB NOT NULL,
    "restated" JSONB NOT NULL,

    CONSTRAINT "ImportClaim_pkey" PRIMARY KEY ("importId","type","scope")
);

-- CreateTable
CREATE TABLE "JudgementClaim" (
    "importId" TEXT NOT NULL,
    "assignmentId" INTEGER NOT NULL,
    "aspect" "Aspect" NOT NULL,
    "isOwned" BOOLEAN NOT NULL,
    "itemIds" INTEGER[],

    CONSTRAINT "JudgementClaim_pkey" PRIMARY KEY ("assignmentId","aspect","importId","isOwned")
);

-- CreateIndex
CREATE INDEX "Import_datasetId_idx" ON "Import"("datasetId");

-- CreateIndex
CREATE INDEX "JudgementClaim_importId_idx" ON "JudgementClaim"("importId");

-- AddForeignKey
ALTER TABLE "Import" ADD CONSTRAINT "Import_datasetId_fkey" FOREIGN KEY ("datasetId") REFERENCES "Dataset"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImportClaim" ADD CONSTRAINT "ImportClaim_importId_fkey" FOREIGN KEY ("importId") REFERENCES "Import"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "JudgementClaim" ADD CONSTRAINT "JudgementClaim_importId_fkey" FOREIGN KEY ("importId") REFERENCES "Import"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "JudgementClaim" ADD CONSTRAINT "JudgementClaim_assignmentId_fkey" FOREIGN KEY ("assignmentId") REFERENCES "Assignment"("id") ON DELETE CASCADE ON UPDATE CASCADE;
