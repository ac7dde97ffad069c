// Writes a migration for what has changed in prisma/schema.prisma since the last commit.
// It uses Prisma's WebAssembly engine, because `prisma migrate` needs a download.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";

const SCHEMA = "prisma/schema.prisma";
const name = process.argv[2];
if (!name || !/^[a-z0-9_]+$/.test(name)) {
  console.error("Usage: npm run migration -- name_in_snake_case");
  process.exit(1);
}

const wasmFile = new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm"));
const { instance } = await WebAssembly.instantiate(readFileSync(wasmFile), {
  "./schema_engine_bg.js": /** @type {WebAssembly.ModuleImports} */ (bindings),
});
/** @type {{ __wbg_set_wasm(exports: object): void }} */ (/** @type {unknown} */ (bindings)).__wbg_set_wasm(
  instance.exports,
);
/** @type {() => void} */ (instance.exports.__wbindgen_start)();

const current = readFileSync(SCHEMA, "utf8");
const committed = spawnSync("git", ["show", `HEAD:${SCHEMA}`], { encoding: "utf8" });
/** @param {string} content */
const datamodel = (content) => ({
  tag: /** @type {const} */ ("schemaDatamodel"),
  files: [{ path: SCHEMA, content }],
});

// A diff of two files never touches a database, but the engine insists on an adapter.
const provider = /** @type {const} */ ("postgres");
const connect = async () => ({
  provider,
  adapterName: "none",
  queryRaw: async () => ({ columnNames: [], columnTypes: [], rows: [] }),
  executeRaw: async () => 0,
  executeScript: async () => {},
  startTransaction: () => Promise.reject(new Error("A schema diff needs no transaction.")),
  dispose: async () => {},
});
const adapter = bindMigrationAwareSqlAdapterFactory({
  provider,
  adapterName: "none",
  connect,
  connectToShadowDb: connect,
});
const engine = await bindings.SchemaEngine.new({ datamodels: [[SCHEMA, current]] }, () => {}, adapter);
const { stdout: sql } = await engine.diff({
  from: committed.status === 0 ? datamodel(committed.stdout) : { tag: "empty" },
  to: datamodel(current),
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});

const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
mkdirSync(folder);
writeFileSync(`${folder}/migration.sql`, sql ?? "");
console.log(`Wrote ${folder}/migration.sql`);
