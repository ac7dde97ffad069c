import { compute } from "@/lib/platform/compute";
import { withScratchFolder } from "@/lib/platform/scratch-folder";
import type { ImportTarget } from "./import-paths";
import { layOutUploads, type Upload } from "./lay-out-uploads";
import type { ImportSummary } from "./summary";

export type { Upload };

/** Imports and waits for the result. Rows can be sent as an upload of JSON, and pasted text as one of text. */
export function importUploads(
  uploads: Upload[],
  target: ImportTarget,
  actor?: string,
): Promise<ImportSummary> {
  return withScratchFolder(async (folder) =>
    compute("importPaths", folder, await layOutUploads(uploads, folder), target, { actor }),
  );
}
