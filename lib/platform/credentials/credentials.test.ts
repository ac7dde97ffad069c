import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { moveToNewLab } from "@/test-support/backups";
import { runCli } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { homePath } from "../config";
import { decryptCredential, encryptCredential } from "./cipher";
import { ensureEncryptionKey, getKeyFilePath } from "./encryption-key";
import { listUndecryptableCredentials } from "./stored-credentials";

beforeEach(() => void vi.stubEnv("COMPOUNDLAB_HOME", scratchFolder()));

test("any text round-trips, never encrypts the same way twice, and is rejected once altered", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "grapheme" }), fc.nat(), async (plaintext, position) => {
      const ciphertext = await encryptCredential(plaintext);
      expect(await decryptCredential(ciphertext)).toBe(plaintext);
      expect(await encryptCredential(plaintext)).not.toBe(ciphertext);

      const payload = Buffer.from(ciphertext.split(":").at(-1), "base64url");
      payload[position % payload.length] ^= 1;
      expect(await decryptCredential(ciphertext.replace(/[^:]+$/, payload.toString("base64url")))).toBeNull();
    }),
    { numRuns: 50 },
  );
});

test("racing first uses generate one key, which only its owner can read", async () => {
  const ciphertexts = await Promise.all(Array.from({ length: 8 }, () => encryptCredential("token")));
  for (const ciphertext of ciphertexts) expect(await decryptCredential(ciphertext)).toBe("token");
  expect(readdirSync(homePath())).toEqual(["encryption.key"]);
  expect(statSync(getKeyFilePath()).mode & 0o777).toBe(0o600);
});

test("racing first starts share the key that one of them generates", async () => {
  await moveToNewLab();
  const results = await Promise.all(
    ["a", "b", "c"].map((name) =>
      runCli(["servers", "add", name, "--url", "https://models.example/v1", "--key-env", "MODEL_KEY"], {
        MODEL_KEY: "secret-0123456789",
      }),
    ),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(await listUndecryptableCredentials()).toEqual([]);
});

test("the key file's content works as the variable on another machine, which writes no key file", async () => {
  const ciphertext = await encryptCredential("token");
  const key = readFileSync(getKeyFilePath(), "utf8");
  vi.stubEnv("COMPOUNDLAB_HOME", scratchFolder());
  expect(await decryptCredential(ciphertext)).toBeNull();
  vi.stubEnv("COMPOUNDLAB_ENCRYPTION_KEY", key);
  await ensureEncryptionKey();
  expect([await decryptCredential(ciphertext), readdirSync(homePath())]).toEqual(["token", []]);
});

test("a weak key is rejected without being repeated, and a corrupt key file is never overwritten", async () => {
  writeFileSync(getKeyFilePath(), "truncated");
  await expect(encryptCredential("token")).rejects.toThrow("does not contain an encryption key");
  expect(readFileSync(getKeyFilePath(), "utf8")).toBe("truncated");
  vi.stubEnv("COMPOUNDLAB_ENCRYPTION_KEY", "hunter2");
  await expect(encryptCredential("token")).rejects.toThrow(/^(?!.*hunter2).*at least 32 characters/);
});
