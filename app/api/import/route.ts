import { route } from "@/app/_access/route";
import { readForm } from "@/app/_access/read-body";
import { findDatasetId } from "@/lib/datasets/find-dataset";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { startImportJob } from "@/lib/importing/import-jobs";

/** Uploads files and starts their preview. `datasetId` is set if the dataset exists, for the later requests. */
export const POST = route("datasets:manage", async ({ request }) => {
  const form = await readForm(request, IMPORT_LIMITS.uploadBytes);
  const text = (name: string): string => form.getAll(name).find((value) => typeof value === "string") ?? "";
  const files = form.getAll("file").filter((value) => typeof value !== "string");
  const uploads = await Promise.all(
    files.map(async (file) => ({ path: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
  );
  const [language, head] = [text("language") || undefined, text("head") || undefined];
  const dataset = text("dataset");
  const datasetId = await findDatasetId(dataset);
  const job = await startImportJob(uploads, { dataset, datasetId, language, head, dryRun: true });
  return { ...job, datasetId };
});
