import { z } from "zod";
import { readForm } from "@/app/_access/read-body";
import { can } from "@/lib/accounts/permissions";
import { datasetNameFor } from "@/lib/datasets/find-dataset";
import { IMPORT_LIMITS } from "@/lib/formats/limits";
import { parseJson } from "@/lib/formats/text";
import { importRecordSchema, undoReportSchema } from "@/lib/importing/history/import-record";
import { listImports } from "@/lib/importing/history/list-imports";
import { importOptionsSchema } from "@/lib/importing/import-paths";
import { importUploads } from "@/lib/importing/import-uploads";
import { parseInput } from "@/lib/parse-input";
import { compute } from "@/lib/platform/compute";
import { datasetOf, type Operation } from "./operation";

const optionsSchema = importOptionsSchema.omit({ dataset: true, datasetId: true }).strict();

const uploadSchema = z.object({
  file: z
    .array(z.file())
    .min(1, "must be sent at least once")
    .describe("Tables, pictures, zips or a release."),
  options: optionsSchema.optional().describe("As JSON."),
});

const defineUndoOperation = (method: Operation["method"], summary: string, dryRun: boolean): Operation => ({
  method,
  path: "/datasets/{dataset}/imports/{import}/undo",
  summary,
  permission: "predictions:push",
  response: undoReportSchema,
  handle: async (call) =>
    compute("undoImport", (await datasetOf(call)).id, call.param("import"), {
      dryRun,
      isAdmin: can(call.member, "datasets:manage"),
    }),
});

export const IMPORT_OPERATIONS = {
  listImports: {
    method: "get",
    path: "/datasets/{dataset}/imports",
    summary: "Imports and pushes, newest first",
    permission: "datasets:read",
    response: z.array(importRecordSchema),
    handle: async (call) => listImports((await datasetOf(call)).id, can(call.member, "datasets:manage")),
  },
  previewUndo: defineUndoOperation(
    "get",
    "What undoing an import would remove, and what depends on it",
    true,
  ),
  undoImport: defineUndoOperation("post", "Undo an import. Researchers can undo only pushes", false),
  importFiles: {
    method: "post",
    path: "/datasets/{dataset}/imports",
    summary: "Import files, creating the dataset if the name is new",
    permission: "datasets:manage",
    body: uploadSchema,
    isUpload: true,
    response: z.object({
      dataset: z.object({ id: z.string(), name: z.string() }),
      importId: z.string().nullable().describe("For undoing it. Null for a dry run."),
      isDryRun: z.boolean(),
      counts: z.record(z.string(), z.object({ added: z.int(), unchanged: z.int() })),
      changes: z.array(z.string()),
      notes: z.array(z.string()).describe("What was left out or assumed."),
    }),
    async handle({ request, nameParam, member }) {
      const form = await readForm(request, IMPORT_LIMITS.uploadBytes);
      const text = await new Response(form.get("options") ?? "{}").text();
      // The importer takes the options as they were written, and parses them again.
      const options = parseJson(text, "options") as z.input<typeof optionsSchema>;
      const { file: files } = parseInput(uploadSchema, { file: form.getAll("file"), options });
      const uploads = await Promise.all(
        files.map(async (file) => ({ path: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
      );
      return importUploads(
        uploads,
        { ...options, dataset: await datasetNameFor(nameParam("dataset")) },
        member.name,
      );
    },
  },
} satisfies Record<string, Operation>;
