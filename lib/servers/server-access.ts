import { LabError } from "@/lib/errors";
import type { ServerAccess } from "@/lib/models/back-ends";
import { decryptCredential } from "@/lib/platform/credentials/cipher";
import { describeUndecryptable } from "@/lib/platform/credentials/describe-credentials";
import { db } from "@/lib/platform/database";
import { noSuchServer } from "./list-servers";

/** Holds the key: pass it to a back end, and to nothing that is stored, logged or shown. */
export async function getServerAccess(name: string): Promise<ServerAccess> {
  const access = await db().modelServer.findUnique({ where: { name }, omit: { isPaid: true } });
  if (!access) throw noSuchServer(name);
  if (access.apiKey === null) return access as ServerAccess;
  const apiKey = await decryptCredential(access.apiKey);
  if (apiKey === null)
    throw new LabError("conflict", describeUndecryptable([{ kind: "server-key", id: name }]));
  return { ...access, apiKey } as ServerAccess;
}
