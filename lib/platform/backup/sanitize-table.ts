// Decides what a backup gets of each table. The schema may be that of any earlier version.
import pg from "pg";
import { CREDENTIAL_COLUMNS, encryptPlaintextValues } from "../credentials/stored-credentials";
import { BACKUP_STATE_TABLES, quoteNames, type Table } from "./catalogue";

/** Their rows sign someone in. */
export const SIGN_IN_TABLES = ["Session", "AccessLink", "Verification"];
/** These are written without rows. */
export const OMITTED_TABLES = [...SIGN_IN_TABLES, ...BACKUP_STATE_TABLES];

/** An SQL expression that generates a signing secret. */
export const NEW_AUTH_SECRET = "replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '')";

const maskUrlPasswords = (column: string): string =>
  String.raw`regexp_replace(${quoteNames(column)}, '://[^\s/]*@', '://…@', 'g')`;

/** SQL expressions that replace a column's value. */
const REPLACEMENTS = new Map([
  // An unused random value rather than a constant, since an earlier version that restores the file signs with it.
  ["Installation.authSecret", NEW_AUTH_SECRET],
  // A failed download's message can quote a URL from the environment.
  ["Job.error", maskUrlPasswords("error")],
  ["JobLine.text", maskUrlPasswords("text")],
]);

/** The query for the rows of `table`, without secrets. Call it inside the backup's snapshot. */
export async function buildSanitizedQuery(client: pg.Client, { name, columns }: Table): Promise<string> {
  const expressions = [];
  for (const column of columns) expressions.push(await buildExpression(client, name, column));
  const filter = OMITTED_TABLES.includes(name) ? " WHERE false" : "";
  return `SELECT ${expressions.join(", ")} FROM ONLY ${quoteNames(name)}${filter}`;
}

async function buildExpression(client: pg.Client, table: string, column: string): Promise<string> {
  const credential = CREDENTIAL_COLUMNS.find((other) => other.table === table && other.column === column);
  if (!credential) return REPLACEMENTS.get(`${table}.${column}`) ?? quoteNames(column);

  // Before the first migration of an upgrade, credentials are still plaintext. COPY takes no parameters.
  const cases = (await encryptPlaintextValues(client, credential)).map(
    ({ id, ciphertext }) => `WHEN ${pg.escapeLiteral(id)} THEN ${pg.escapeLiteral(ciphertext)}`,
  );
  if (cases.length === 0) return quoteNames(column);
  return `CASE ${quoteNames(credential.idColumn)}::text ${cases.join(" ")} ELSE ${quoteNames(column)} END`;
}
