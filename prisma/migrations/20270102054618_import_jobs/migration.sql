-- CreateTable
CREATE TABLE "ImportJob" (
    "id" TEXT NOT NULL,
    "paths" TEXT[],
    "options" JSONB NOT NULL,
    "round" INTEGER NOT NULL DEFAULT 1,
    "status" "RunStatus" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "progress" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "stage" TEXT,
    "tables" JSONB NOT NULL DEFAULT '[]',
    "summary" JSONB,
    "error" TEXT,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ImportJob_pkey" PRIMARY KEY ("id")
);
