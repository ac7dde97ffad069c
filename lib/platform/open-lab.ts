import { access, constants, mkdir } from "node:fs/promises";
import { LabError, messageOf } from "@/lib/errors";
import { withBackupFirst } from "./backup/before-migrating";
import { closeComputePool } from "./compute";
import { config } from "./config";
import { ensureEncryptionKey } from "./credentials/encryption-key";
import { encryptStoredCredentials } from "./credentials/stored-credentials";
import { closeDatabase, databaseUrl, pool } from "./database";
import { type Lease, leaseEmbeddedPostgres } from "./embedded-postgres/lease";
import { migrate } from "./migrate";
import { closeQueue } from "./queue";

/**
 * Makes the database ready for this process and its children, which inherit DATABASE_URL.
 * Returns the function that closes everything again.
 */
export async function openLab(onDatabaseMove?: () => void): Promise<() => Promise<void>> {
  const { home, backupDirectory, databaseUrl: outsideUrl } = config();
  await prepareHome();
  // Next runs in another working directory, where relative paths would resolve differently.
  process.env.COMPOUNDLAB_HOME = home;
  if (process.env.COMPOUNDLAB_BACKUP_DIRECTORY) process.env.COMPOUNDLAB_BACKUP_DIRECTORY = backupDirectory;

  let lease: Lease | undefined;
  if (!outsideUrl) {
    lease = await leaseEmbeddedPostgres(home, (url) => {
      process.env.DATABASE_URL = url;
      void closeConnections().then(onDatabaseMove);
    });
    process.env.DATABASE_URL = lease.url;
    process.env.COMPOUNDLAB_EMBEDDED_DATABASE = "1";
  }

  const close = async (): Promise<void> => {
    await closeConnections();
    await lease?.release();
  };
  try {
    await migrate(databaseUrl(), withBackupFirst);
    await ensureEncryptionKey();
    await encryptStoredCredentials(pool());
  } catch (error) {
    await close();
    throw error;
  }
  return close;
}

export async function prepareHome(): Promise<void> {
  const { home } = config();
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await access(home, constants.W_OK);
  } catch (error) {
    throw new LabError(
      "unavailable",
      `Cannot keep files in ${home} (${messageOf(error)}). Name another folder in COMPOUNDLAB_HOME.`,
    );
  }
}

export async function closeConnections(): Promise<void> {
  await Promise.allSettled([closeComputePool(), closeQueue(), closeDatabase()]);
}
