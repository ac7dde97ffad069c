import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

/** A new empty folder, deleted after the last test. */
export function scratchFolder(): string {
  return mkdtempSync(join(inject("scratchRoot"), "scratch-"));
}

/** Writes a file into a new scratch folder. Returns its path. */
export function scratchFile(name: string, content: string | Uint8Array): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}
