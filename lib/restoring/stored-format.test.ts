// Each fixture is a backup that an earlier version wrote. None may be changed to make this pass.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { to as copyTo } from "pg-copy-streams";
import { expect, test } from "vitest";
import { quoteNames } from "@/lib/platform/backup/catalogue";
import { OMITTED_TABLES } from "@/lib/platform/backup/sanitize-table";
import { getBlob } from "@/lib/platform/blobs";
import { homePath } from "@/lib/platform/config";
import { decryptCredential } from "@/lib/platform/credentials/cipher";
import { CREDENTIAL_COLUMNS } from "@/lib/platform/credentials/stored-credentials";
import { withSession } from "@/lib/platform/session";
import { listFixtures, moveToNewLab, readZip, restore } from "@/test-support/backups";
import { exportEverything } from "@/test-support/export-everything";

/** Where a later migration has put a table's rows, as a query with the old columns. */
const MOVED = {};

/** What a restore changes on purpose; see settle-restored.ts. It is compared in every other row and column. */
const SETTLED = {
  Installation: { columns: ["queuePrefix", "authSecret", "address", "lastUpAt", "pausedAsOf"] },
  Study: { where: ({ status }) => status === "open", columns: ["status", "isPausedByRestore"] },
  Job: {
    where: ({ status, queue }) => ["queued", "running"].includes(status) && queue !== "imports",
    columns: ["status", "error", "claims", "stage", "endsAt", "finishedAt"],
  },
  Assignment: { where: ({ finishedAt }) => finishedAt === "\\N", columns: ["session"] },
  ProlificStudy: { columns: ["isRestored"] },
};
const DELETED = {
  Session: () => true,
  AccessLink: () => true,
  Verification: () => true,
  ProlificBonus: ({ state }) => state === "quoted",
};

const parseRows = (lines, columns) =>
  lines
    .split("\n")
    .slice(0, -1)
    .map((line) => Object.fromEntries(line.split("\t").map((value, place) => [columns[place], value])));

/** A later version may add fields, and sum in another order. */
function approximately(value) {
  if (typeof value === "number") return expect.closeTo(value, 9);
  if (Array.isArray(value)) return value.map(approximately);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, approximately(part)]));
}

test.each(listFixtures().map((file) => [basename(file), file]))(
  "this version opens %s whole",
  async (_, file) => {
    const url = await moveToNewLab();
    await restore(file);
    const entries = await readZip(file);

    for (const { name, columns } of JSON.parse(entries.get("manifest.json")).tables) {
      const stored = parseRows(String(entries.get(`tables/${name}.tsv`)), columns);
      if (!OMITTED_TABLES.includes(name)) expect(stored.length, name).toBeGreaterThan(0);
      const sql = `COPY (SELECT ${quoteNames(...columns)} FROM (${MOVED[name] ?? `TABLE ${quoteNames(name)}`}) t) TO STDOUT`;
      const now = parseRows(await withSession(url, (client) => text(client.query(copyTo(sql)))), columns);
      // Plaintext credentials are encrypted by the restore, and those of later fixtures stay as they are.
      for (const { column } of CREDENTIAL_COLUMNS.filter(({ table }) => table === name))
        for (const row of [...stored, ...now])
          row[column] = (await decryptCredential(row[column])) ?? row[column];
      const { where = () => true, columns: settled = [] } = SETTLED[name] ?? {};
      const lost = stored.filter((row) => {
        const compared = columns.filter((column) => !(where(row) && settled.includes(column)));
        return (
          !DELETED[name]?.(row) &&
          !now.some((other) => compared.every((column) => other[column] === row[column]))
        );
      });
      expect(lost, name).toEqual([]);
    }

    const kinds = new Set();
    for (const [path, bytes] of entries) {
      const [kind, hash] = path.split("/");
      if (kind === "blobs") expect((await getBlob(hash)).equals(bytes), path).toBe(true);
      if (kind === "corpora") expect(readFileSync(homePath(path)).equals(bytes), path).toBe(true);
      kinds.add(kind);
    }
    expect([...kinds].sort()).toEqual(["blobs", "corpora", "manifest.json", "tables"]);

    const recorded = JSON.parse(readFileSync(file.replace(/zip$/, "json"), "utf8"));
    expect(recorded["invented ratings: evaluation"].correlations.some(({ rho }) => rho !== null)).toBe(true);
    expect(await exportEverything()).toMatchObject(approximately(recorded));
  },
);
