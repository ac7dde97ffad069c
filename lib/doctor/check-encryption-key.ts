import { config } from "@/lib/platform/config";
import { deriveKeyId } from "@/lib/platform/credentials/cipher";
import { describeUndecryptable } from "@/lib/platform/credentials/describe-credentials";
import { getKeyFilePath, readEncryptionKey } from "@/lib/platform/credentials/encryption-key";
import { listUndecryptableCredentials } from "@/lib/platform/credentials/stored-credentials";
import { examine, type Finding } from "./finding";

export function checkEncryptionKey(): Promise<Finding> {
  return examine("Encryption key", "warning", async () => {
    const { encryptionKey, isDatabaseEmbedded } = config();
    const source = encryptionKey ? "COMPOUNDLAB_ENCRYPTION_KEY" : getKeyFilePath();
    const description = `id ${deriveKeyId(await readEncryptionKey())}, from ${source}`;
    const credentials = await listUndecryptableCredentials();
    if (credentials.length > 0) {
      const expectedIds = [...new Set(credentials.map(({ keyId }) => keyId))].join(" and ");
      const detail = `Expected id ${expectedIds}, got ${description}. ${describeUndecryptable(credentials)}`;
      return { verdict: "warning", detail };
    }
    if (encryptionKey || isDatabaseEmbedded) return description;
    const detail = `${description}. Other machines of this lab need its content as COMPOUNDLAB_ENCRYPTION_KEY.`;
    return { verdict: "note", detail };
  });
}
