import { open } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { Dataset } from "@/lib/datasets/find-dataset";
import { compute } from "@/lib/platform/compute";
import { withScratchFolder } from "@/lib/platform/scratch-folder";
import { MEDIA_TYPES } from "./export-file";

/** Makes an export in a compute process and streams it from disk. */
export function downloadExport(
  what: string,
  dataset: Dataset,
  options: object,
  { isForExcel = false } = {},
): Promise<Response> {
  return withScratchFolder(async (folder) => {
    const path = join(/* turbopackIgnore: true */ folder, "export");
    const { name, extension } = await compute("saveExport", what, dataset.id, options, path, isForExcel);
    // An open file outlives its folder, so nothing is left behind however the download ends.
    const file = await open(path);
    const stem = what === "all.json" ? name : `${dataset.name.replace(/[^\p{L}\p{N}]+/gu, "-")}-${name}`;
    const headers = {
      "Content-Type": MEDIA_TYPES[extension],
      "Content-Length": String((await file.stat()).size),
      "Content-Disposition": `attachment; filename="${name}.${extension}"; filename*=UTF-8''${encodeURIComponent(stem)}.${extension}`,
      "Cache-Control": "no-store",
    };
    return new Response(Readable.toWeb(file.createReadStream()) as ReadableStream, { headers });
  });
}
