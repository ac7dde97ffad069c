import { randomBytes } from "node:crypto";
import pg from "pg";

export const TEMPLATE = "migrated_template";

/** One statement on a connection of its own. */
export async function query<Row extends pg.QueryResultRow>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

export function urlOfDatabase(serverUrl: string, name: string): string {
  return new URL(name, serverUrl).href;
}

/** A new database with the schema in place or, from `template0`, with nothing. */
export async function createDatabase(
  serverUrl: string,
  template: string = TEMPLATE,
): Promise<{ url: string; drop: () => Promise<unknown> }> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await query(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  return {
    url: urlOfDatabase(serverUrl, name),
    drop: () => query(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}
