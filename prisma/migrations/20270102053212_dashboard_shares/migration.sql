-- CreateTable
CREATE TABLE "DashboardShare" (
    "id" TEXT NOT NULL,
    "goldId" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "note" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DashboardShare_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "DashboardShare_tokenHash_key" ON "DashboardShare"("tokenHash");

-- CreateIndex
CREATE INDEX "DashboardShare_goldId_idx" ON "DashboardShare"("goldId");

-- AddForeignKey
ALTER TABLE "DashboardShare" ADD CONSTRAINT "DashboardShare_goldId_fkey" FOREIGN KEY ("goldId") REFERENCES "Gold"("id") ON DELETE CASCADE ON UPDATE CASCADE;
