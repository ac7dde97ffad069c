import { LabError, messageOf } from "@/lib/errors";
import { PUBLISHED_FILES, RELEASE_COMMIT, RELEASE_NAME } from "@/lib/formats/composigen/layout";
import { config } from "@/lib/platform/config";
import { importUploads, type Upload } from "./import-uploads";
import type { ImportSummary } from "./summary";

const AUTHORS_REPOSITORY = `https://raw.githubusercontent.com/jule-go/ComposiGen/${RELEASE_COMMIT}`;
const DOWNLOAD_WITHIN_MS = 120_000;

/** The release states no licence, so each lab fetches its own copy from the authors. */
export async function downloadComposiGen(actor?: string): Promise<ImportSummary> {
  const source = (config().composiGenUrl ?? AUTHORS_REPOSITORY).replace(/\/$/, "");
  const uploads = await Promise.all(PUBLISHED_FILES.map((path) => download(source, path)));
  return importUploads(uploads, { dataset: RELEASE_NAME, language: "en" }, actor);
}

async function download(source: string, path: string): Promise<Upload> {
  try {
    const response = await fetch(`${source}/${encodeURI(path)}`, {
      signal: AbortSignal.timeout(DOWNLOAD_WITHIN_MS),
    });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return { path: `${RELEASE_NAME}/${path}`, bytes: new Uint8Array(await response.arrayBuffer()) };
  } catch (error) {
    throw new LabError(
      "unavailable",
      `Could not download ${path} from ${new URL(source).host} (${messageOf(error)}). Try again, or get a copy from github.com/jule-go/ComposiGen and import its folder.`,
    );
  }
}
