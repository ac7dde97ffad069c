-- AlterTable
ALTER TABLE "Dataset" ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0;
