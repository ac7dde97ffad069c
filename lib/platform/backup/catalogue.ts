// What a lab's schema holds, as PostgreSQL's catalogue says, so that a new table cannot be forgotten.
import pg from "pg";

export interface Table {
  name: string;
  columns: string[];
}

/** The history is made anew by migrating, and `Blob` belongs to the store of pictures. */
const NOT_COPIED = ["_prisma_migrations", "Blob"];
/** They describe one installation's backup files, and would be wrong in a restored lab. */
export const BACKUP_STATE_TABLES = ["BackupRequest", "BackupRecord", "BackupFailure"];
/** Merely starting a lab, or trying to sign in to it, puts rows here. */
const NOT_DATA = ["Installation", "AccessLink", "PasswordTries", ...BACKUP_STATE_TABLES];

export const IN_CURRENT_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

export const quoteNames = (...names: string[]): string => names.map(pg.escapeIdentifier).join(", ");

export async function listTables(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT c.relname AS name, array_agg(a.attname::text ORDER BY a.attnum) AS columns
     FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
     WHERE c.relnamespace = ${IN_CURRENT_SCHEMA} AND c.relkind = 'r' AND c.relname <> ALL($1)
       AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
       AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
     GROUP BY c.relname ORDER BY c.relname`,
    [NOT_COPIED],
  );
  return rows;
}

/** The last value that each has handed out, or null. */
export async function readSequences(client: pg.Client): Promise<Record<string, string | null>> {
  const { rows } = await client.query<{ name: string; value: string | null }>(
    "SELECT sequencename AS name, last_value::text AS value FROM pg_sequences WHERE schemaname = current_schema()",
  );
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

export async function hasData(client: pg.Client): Promise<boolean> {
  for (const { name } of await listTables(client))
    if (!NOT_DATA.includes(name) && (await client.query(`SELECT FROM ${quoteNames(name)} LIMIT 1`)).rowCount)
      return true;
  return false;
}
