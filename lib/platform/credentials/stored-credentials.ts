import type pg from "pg";
import { quoteNames } from "../backup/catalogue";
import { pool } from "../database";
import { decryptCredential, ENCRYPTED_FORMAT, encryptCredential, parseKeyId } from "./cipher";

export interface CredentialColumn {
  kind: "prolific-token" | "server-key";
  table: string;
  idColumn: string;
  column: string;
}

/** Every column that stores a credential for an outside service. */
export const CREDENTIAL_COLUMNS: readonly CredentialColumn[] = [
  { kind: "prolific-token", table: "ProlificConnection", idColumn: "id", column: "token" },
  { kind: "server-key", table: "ModelServer", idColumn: "name", column: "apiKey" },
];

export interface UndecryptableCredential {
  kind: CredentialColumn["kind"];
  /** The row's primary key, such as a server's name. */
  id: string;
  /** The id of the key that encrypted it. */
  keyId: string;
}

type Client = pg.Client | pg.Pool;

async function readCredentials(
  client: Client,
  { table, idColumn, column }: CredentialColumn,
): Promise<{ id: string; value: string }[]> {
  const { rows } = await client.query<{ id: string; value: string }>(
    `SELECT ${quoteNames(idColumn)}::text AS id, ${quoteNames(column)} AS value
     FROM ${quoteNames(table)} WHERE ${quoteNames(column)} IS NOT NULL ORDER BY 1`,
  );
  return rows;
}

/** Encrypts the values of `column` that an earlier version stored as plaintext. It changes no row. */
export async function encryptPlaintextValues(
  client: Client,
  column: CredentialColumn,
): Promise<{ id: string; ciphertext: string }[]> {
  const results = [];
  for (const { id, value } of await readCredentials(client, column))
    if (parseKeyId(value) === undefined) results.push({ id, ciphertext: await encryptCredential(value) });
  return results;
}

/** The data migration that SQL cannot do, since the database never gets the key. Idempotent. */
export async function encryptStoredCredentials(client: Client): Promise<void> {
  for (const credentialColumn of CREDENTIAL_COLUMNS) {
    const { table, idColumn, column } = credentialColumn;
    for (const { id, ciphertext } of await encryptPlaintextValues(client, credentialColumn))
      // The second condition keeps a value that another process has encrypted or replaced meanwhile.
      await client.query(
        `UPDATE ${quoteNames(table)} SET ${quoteNames(column)} = $2
         WHERE ${quoteNames(idColumn)}::text = $1 AND ${quoteNames(column)} !~ $3`,
        [id, ciphertext, ENCRYPTED_FORMAT.source],
      );
  }
}

/** The credentials that this machine's key cannot decrypt. They stay stored until an admin replaces them. */
export async function listUndecryptableCredentials(
  client: Client = pool(),
): Promise<UndecryptableCredential[]> {
  const credentials = [];
  for (const column of CREDENTIAL_COLUMNS)
    for (const { id, value } of await readCredentials(client, column))
      if ((await decryptCredential(value)) === null)
        credentials.push({ kind: column.kind, id, keyId: parseKeyId(value)! });
  return credentials;
}
