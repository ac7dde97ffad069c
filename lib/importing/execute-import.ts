import { z } from "zod";
import type { TablePreview } from "@/lib/formats/table-preview";
import { defineJobKind } from "@/lib/jobs/job-kind";
import { db } from "@/lib/platform/database";
import { toStorableJson } from "@/lib/platform/storable-json";
import { importPaths, type ImportTarget } from "./import-paths";
import { withKeptUploads } from "./kept-uploads";

/** Doing it twice is safe, since an import is one transaction and a second adds no data. */
export const importJob = defineJobKind({
  name: "import",
  payload: z.object({ importId: z.uuid(), actor: z.string().optional() }),

  async run({ jobId, report, finish }, { importId: id, actor }) {
    const { paths, options } = await db().importJob.findUniqueOrThrow({ where: { id } });
    const where = { id, jobId };
    let highest = 0;
    let tables: TablePreview[] = [];
    report("Reading the files", 0);
    const summary = await withKeptUploads(id, (folder) =>
      importPaths(folder, paths, options as unknown as ImportTarget, {
        actor,
        // Each of several studies goes through the same stages.
        report: (stage, share) => report(stage, (highest = Math.max(highest, share))),
        show: (understood) => (tables = understood),
      }),
    ).finally(() => db().importJob.updateMany({ where, data: { tables: toStorableJson(tables) } }));

    const data = { summary: toStorableJson(summary), ...(!summary.isDryRun && { paths: [] }) };
    await finish(async (tx) => {
      await tx.importJob.updateMany({ where, data });
      if (!summary.isDryRun) await tx.uploadPiece.deleteMany({ where: { importId: id } });
    });
  },
});
