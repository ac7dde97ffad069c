// The shapes of the import history, shared by the command line, the REST API and the browser.
import { z } from "zod";

export const IMPORT_KINDS = {
  files: "Files",
  push: "Predictions pushed through the API",
  mining: "Compounds mined from a corpus",
  sample: "Sample data",
} as const;

export type ImportKind = keyof typeof IMPORT_KINDS;

export const importRecordSchema = z.object({
  id: z.string(),
  kind: z.enum(Object.keys(IMPORT_KINDS) as ImportKind[]),
  actor: z.string().nullable().describe("The member's name at the time. Null for the command line."),
  createdAt: z.iso.datetime(),
  files: z
    .array(z.object({ path: z.string(), size: z.int().describe("In bytes."), sha256: z.string() }))
    .describe("Empty for researchers, since a file name can identify a rater."),
  decisions: z
    .object({
      options: z.record(z.string(), z.unknown()),
      tables: z.array(
        z.object({
          names: z.array(z.string()),
          kind: z.string().nullable(),
          columns: z.array(z.object({ name: z.string(), field: z.string() })),
        }),
      ),
    })
    .describe("The options, and how each table was read. Empty for researchers."),
  summary: z.object({
    counts: z.record(z.string(), z.object({ added: z.int(), unchanged: z.int() })),
    changes: z.array(z.string()),
  }),
});

export type ImportRecord = z.infer<typeof importRecordSchema>;

export const undoReportSchema = z.object({
  id: z.string().describe("The import's id."),
  isDryRun: z.boolean(),
  removed: z.array(z.string()).describe("The import's data that the undo removes."),
  retained: z.array(z.string()).describe("The import's data that stays, because another import has it too."),
  consequences: z.array(z.string()).describe("What happens to later work that depends on the import."),
  blockers: z.array(z.string()).describe("Dependants that prevent the undo. Empty except in a dry run."),
});

export type UndoReport = z.infer<typeof undoReportSchema>;

/** The parts of a report that have any lines, in reading order. */
export function listUndoSections(report: UndoReport): { title: string; lines: string[] }[] {
  const { isDryRun, blockers, removed, consequences, retained } = report;
  return [
    { title: "Prevents the undo", lines: blockers },
    { title: isDryRun ? "To be removed" : "Removed", lines: removed.length > 0 ? removed : ["No data"] },
    { title: "Consequences", lines: consequences },
    { title: "Retained, because another import has or needs it", lines: retained },
  ].filter(({ lines }) => lines.length > 0);
}

/** Researchers can push predictions, so they can undo pushes. */
export function canUndoImport(kind: string, isAdmin: boolean): boolean {
  return isAdmin || kind === "push";
}
