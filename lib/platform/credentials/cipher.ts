// A credential is stored as `encrypted:v1:KEY_ID:PAYLOAD`. The payload is the AES-256-GCM nonce, tag and ciphertext.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { ensureEncryptionKey, readEncryptionKey } from "./encryption-key";

const ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Also valid as a PostgreSQL regular expression. */
export const ENCRYPTED_FORMAT = /^encrypted:v1:([0-9a-f]{8}):([A-Za-z0-9_-]+)$/;

function deriveBytes(key: string, purpose: string, byteCount: number): Buffer {
  return Buffer.from(hkdfSync("sha256", key, "compoundlab", purpose, byteCount));
}

const deriveCipherKey = (key: string): Buffer => deriveBytes(key, "credentials", 32);

/** A public fingerprint, by which two machines' keys can be compared. */
export function deriveKeyId(key: string): string {
  return deriveBytes(key, "key id", 4).toString("hex");
}

/** The id of the key that encrypted `storedValue`, or undefined if it is plaintext. */
export function parseKeyId(storedValue: string): string | undefined {
  return ENCRYPTED_FORMAT.exec(storedValue)?.[1];
}

export async function encryptCredential(plaintext: string): Promise<string> {
  await ensureEncryptionKey();
  const key = await readEncryptionKey();
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(ALGORITHM, deriveCipherKey(key), nonce);
  const ciphertext = Buffer.concat([cipher.update(plaintext, "utf8"), cipher.final()]);
  const payload = Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]);
  return `encrypted:v1:${deriveKeyId(key)}:${payload.toString("base64url")}`;
}

/** Null if this machine's key is missing or different, or the value is corrupt. Plaintext is returned unchanged. */
export async function decryptCredential(storedValue: string): Promise<string | null> {
  const encodedPayload = ENCRYPTED_FORMAT.exec(storedValue)?.[2];
  if (encodedPayload === undefined) return storedValue;
  const payload = Buffer.from(encodedPayload, "base64url");
  try {
    const cipherKey = deriveCipherKey(await readEncryptionKey());
    const nonce = payload.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(ALGORITHM, cipherKey, nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(payload.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const ciphertext = payload.subarray(NONCE_BYTES + TAG_BYTES);
    return Buffer.concat([decipher.update(ciphertext), decipher.final()]).toString("utf8");
  } catch {
    return null;
  }
}
