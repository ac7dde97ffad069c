// The browser's way in: files are uploaded once, previewed as often as needed, and then imported, each as a job.
import { randomUUID } from "node:crypto";
import { LabError } from "@/lib/errors";
import type { TablePreview } from "@/lib/formats/table-preview";
import { isUnfinished, UNFINISHED } from "@/lib/job-status";
import { addJob, withNewJobs } from "@/lib/jobs/add-job";
import { parseInput } from "@/lib/parse-input";
import { db, lockName, Prisma, type Transaction } from "@/lib/platform/database";
import type { ImportJob, Job } from "@/lib/platform/generated/client";
import { importOptionsSchema } from "./import-paths";
import { keepUploads, KEPT_FOR_MS, NOT_KEPT, removeOldCopies } from "./kept-uploads";
import { topNames, type Upload } from "./lay-out-uploads";
import type { ImportSummary } from "./summary";

export interface ImportJobInfo extends Pick<Job, "id" | "status" | "progress" | "stage" | "error"> {
  tables: TablePreview[];
  summary: ImportSummary | null;
}

/** Keeps the files, and starts a preview or an import of them as the options say. */
export async function startImportJob(uploads: Upload[], options: unknown): Promise<ImportJobInfo> {
  const checked = checkOptions(options);
  const id = randomUUID();
  const paths = topNames(uploads);
  await withNewJobs(async (tx) => {
    await tx.importJob.create({ data: { id, paths, options: checked, jobId: await addImport(tx, id) } });
    await keepUploads(tx, id, uploads);
  });
  return getImportJob(id);
}

/** Previews or imports the same files with other options. */
export async function repeatImportJob(id: string, options: unknown, actor?: string): Promise<ImportJobInfo> {
  const checked = checkOptions(options);
  await withNewJobs(async (tx) => {
    await lockName(tx, `upload ${id}`);
    const { job, paths } = await findUpload(id, tx);
    if (isUnfinished(job)) throw new LabError("conflict", "These files are still being read.");
    if (paths.length === 0) throw new LabError("conflict", "These files have been imported already.");
    await tx.importJob.update({
      where: { id },
      data: { options: checked, summary: Prisma.DbNull, jobId: await addImport(tx, id, actor) },
    });
    await tx.job.delete({ where: { id: job.id } });
  });
  return getImportJob(id);
}

export async function getImportJob(id: string): Promise<ImportJobInfo> {
  const { job, tables, summary } = await findUpload(id, db());
  return {
    id,
    status: job.status,
    progress: job.progress,
    stage: job.stage,
    error: job.error,
    tables: tables as unknown as TablePreview[],
    summary: summary as unknown as ImportSummary | null,
  };
}

async function findUpload(id: string, tx: Transaction): Promise<ImportJob & { job: Job }> {
  // The job is read first, so that one which has finished always comes with its summary.
  const job = await tx.job.findFirst({ where: { upload: { id } }, include: { upload: true } });
  if (!job?.upload) throw new LabError("not-found", NOT_KEPT);
  return { ...job.upload, job };
}

/** The worker parses them again, so they are kept as they came. */
function checkOptions(options: unknown): Prisma.InputJsonObject {
  parseInput(importOptionsSchema, options);
  if (JSON.stringify(options).includes("\\u0000"))
    throw new LabError("invalid", "The options hold a NUL character.");
  return options as Prisma.InputJsonObject;
}

/** Deletes old uploads, which may hold raters' ids. */
export async function removeOldUploads(): Promise<void> {
  await db().job.deleteMany({
    where: {
      status: { notIn: UNFINISHED.in },
      upload: { updatedAt: { lt: new Date(Date.now() - KEPT_FOR_MS) } },
    },
  });
  await removeOldCopies();
}

function addImport(tx: Transaction, importId: string, actor?: string): Promise<string> {
  return addJob(tx, { kind: "import", title: "Import", queue: "imports", payload: { importId, actor } });
}
