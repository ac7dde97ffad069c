import { formatCount, listFirst } from "@/lib/wording";
import { summaryRows } from "../summary";
import { IMPORT_KINDS, type ImportRecord } from "./import-record";

const MAX_LISTED_PATHS = 3;

/** The files and directories that the user named, or else the kind of import. */
export function describeSource({ kind, files }: ImportRecord): string {
  if (kind !== "files" || files.length === 0) return IMPORT_KINDS[kind];
  return listFirst([...new Set(files.map(({ path }) => path.split("/")[0]!))], MAX_LISTED_PATHS);
}

export function describeActor({ actor }: ImportRecord): string {
  return actor ?? "Command line";
}

/** What the import added when it ran. */
export function describeAdditions({ summary }: ImportRecord): string {
  const parts = summaryRows(summary).flatMap(({ label, added }) =>
    added > 0 ? `${label}: ${formatCount(added)}` : [],
  );
  return parts.join(" · ") || "Nothing new";
}
