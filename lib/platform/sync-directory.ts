import { open } from "node:fs/promises";

/** Makes a rename within `path` durable. Errors are ignored, since not every file system supports it. */
export async function syncDirectory(path: string): Promise<void> {
  await open(path)
    .then((directory) => directory.sync().finally(() => directory.close()))
    .catch(() => undefined);
}
