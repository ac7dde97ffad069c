import type { Bundle } from "@/lib/formats/bundle";
import { Catalogue } from "@/lib/formats/catalogue";
import { type ReadingInput, readingOptionsSchema } from "@/lib/formats/import-options";
import { readFiles } from "@/lib/formats/read-files";
import { Reading } from "@/lib/formats/reading";

export interface ReadOptions extends ReadingInput {
  language?: string;
  /** The dataset's compounds, each as its modifier and head with a space between. */
  known?: string[];
  /** The files came in one folder. */
  asFolder?: boolean;
}

/** Reads files, given by their names, as an import would, without a database. */
export function readContents(
  contents: Record<string, string | Uint8Array>,
  { language, known = [], asFolder = false, ...given }: ReadOptions = {},
): Promise<Bundle> {
  const files = Object.entries(contents).map(([path, content]) => {
    const bytes = Buffer.from(content);
    return { path, size: bytes.length, read: () => Promise.resolve(bytes) };
  });
  const compounds = known.map((compound) => {
    const [modifier, head] = compound.split(" ") as [string, string];
    return { compound, modifier, head };
  });
  const options = readingOptionsSchema.parse(given);
  const sources = asFolder
    ? [{ name: "folder", isFolder: true, files }]
    : files.map((file) => ({ name: file.path, isFolder: false, files: [file] }));
  return readFiles(
    sources,
    options,
    () => new Reading(language ?? "en", new Catalogue(compounds), options.head, !language),
  );
}
