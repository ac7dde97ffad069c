import type { ConcretenessRecord, DefinitionRecord } from "@/lib/formats/bundle";
import { groupBy } from "@/lib/group-by";
import { insertRows } from "@/lib/platform/insert-rows";
import { quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";
import type { Lexicon } from "./lexicon";

export async function storeConcreteness(
  session: ImportSession,
  lexicon: Lexicon,
  records: ConcretenessRecord[],
): Promise<void> {
  if (records.length === 0) return;
  const { tx, datasetId } = session;
  const stored = await tx.term.findMany({
    where: { datasetId, concreteness: { not: null } },
    select: { id: true, concreteness: true },
  });
  const result = session.newRecords({
    kind: "concreteness",
    records: records.map((record) => ({ ...record, id: lexicon.termId(record.term, record.at) })),
    stored: stored.map((term) => [String(term.id), term.concreteness!]),
    keyOf: (record) => String(record.id),
    valueOf: (record) => record.value,
    describe: (record) => `the concreteness of ${quoted(record.term)}`,
  });
  session.claimRecords("concreteness", result, ({ id, value }) => [id, String(value)]);
  const rows = JSON.stringify(result.added.map(({ id, value }) => ({ id, concreteness: value })));
  await tx.$executeRaw`
    UPDATE "Term" t SET concreteness = n.concreteness
    FROM json_populate_recordset(NULL::"Term", ${rows}::text::json) n WHERE n.id = t.id`;
}

export async function storeDefinitions(
  session: ImportSession,
  lexicon: Lexicon,
  records: DefinitionRecord[],
): Promise<void> {
  if (records.length === 0) return;
  const { tx, datasetId } = session;
  const keyOf = ({ termId, position }: { termId: number; position: number }): string =>
    `${termId} ${position}`;
  const stored = await tx.definition.findMany({ where: { term: { datasetId } } });
  const { added, restated } = session.newRecords({
    kind: "definitions",
    records: records.map((record) => ({ ...record, termId: lexicon.termId(record.term, record.at) })),
    stored: stored.map((definition) => [keyOf(definition), definition.text]),
    keyOf,
    valueOf: (record) => record.text,
    describe: (record) => `definition ${record.position + 1} of ${quoted(record.term)}`,
  });
  const byTerm = groupBy([...stored, ...added], ({ termId }) => termId);
  session.claimRecords("definition", { added, restated }, ({ termId, position, text, source }) => {
    const earlierCopies = byTerm
      .get(termId)!
      .filter((other) => other.position < position && other.text === text);
    return [termId, `${earlierCopies.length} ${text}`, { source }];
  });
  await insertRows(
    tx,
    "Definition",
    added.map(({ termId, position, text, source }) => ({ termId, position, text, source })),
  );
}
