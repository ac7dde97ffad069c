-- CreateTable
CREATE TABLE "PasswordTries" (
    "emailHash" TEXT NOT NULL,
    "count" INTEGER NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PasswordTries_pkey" PRIMARY KEY ("emailHash")
);
