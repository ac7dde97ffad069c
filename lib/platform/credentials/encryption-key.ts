import { existsSync } from "node:fs";
import { open, readFile, rename } from "node:fs/promises";
import { LabError, messageOf } from "@/lib/errors";
import { config, encryptionKeySchema, homePath } from "../config";
import { withFileLock } from "../file-lock";
import { syncDirectory } from "../sync-directory";
import { randomToken } from "../tokens";

const KEY_BYTES = 32;
const LOCK_STALE_MS = 10_000;

export function getKeyFilePath(): string {
  return homePath("encryption.key");
}

/** COMPOUNDLAB_ENCRYPTION_KEY, or else the content of the key file. Throws if that is missing or malformed. */
export async function readEncryptionKey(): Promise<string> {
  const { encryptionKey } = config();
  if (encryptionKey) return encryptionKey;
  const path = getKeyFilePath();
  const content = await readFile(path, "utf8").catch((error: unknown) => {
    throw new LabError("unavailable", `Cannot read the encryption key: ${messageOf(error)}`);
  });
  const { data: key } = encryptionKeySchema.safeParse(content);
  if (key === undefined)
    throw new LabError(
      "unavailable",
      `${path} does not contain an encryption key. Restore the file, or delete it to have a new key generated.`,
    );
  return key;
}

/** Generates the key file unless this machine has a key. Safe to race, and never replaces an existing file. */
export async function ensureEncryptionKey(): Promise<void> {
  const path = getKeyFilePath();
  if (config().encryptionKey || existsSync(path)) return;
  await withFileLock(`${path}.lock`, { staleMs: LOCK_STALE_MS }, async () => {
    if (existsSync(path)) return;
    // Written under a temporary name, so that no process reads a partial key, even after a crash.
    const tempPath = `${path}.${randomToken(6)}.tmp`;
    const file = await open(tempPath, "wx", 0o600);
    try {
      await file.writeFile(`${randomToken(KEY_BYTES)}\n`);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(tempPath, path);
    await syncDirectory(homePath());
  });
}
