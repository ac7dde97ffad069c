import { listCompounds, type ListedCompound } from "@/lib/datasets/list-compounds";
import type { CompoundRecord } from "@/lib/formats/bundle";
import { insertRows } from "@/lib/platform/insert-rows";
import { cleanTerm, spellingKey, splitOf } from "@/lib/semantics/spelling";
import { plural, quoted } from "@/lib/wording";
import type { ImportSession, MergeResult } from "./import-session";
import { type Lexicon, loadLexicon } from "./lexicon";
import type { ImportedKind } from "./summary";

type Keyed = CompoundRecord & { key: string };
type Fact = "frequency" | "category" | "example";
type Parts = Pick<CompoundRecord, "modifier" | "head">;

const constituentsOf = (compounds: Parts[]): Set<string> =>
  new Set(compounds.flatMap(({ modifier, head }) => [modifier, head]));

export async function storeCompounds(session: ImportSession, compounds: CompoundRecord[]): Promise<Lexicon> {
  const { tx, datasetId } = session;
  const records: Keyed[] = compounds.map((record) => ({ ...record, key: spellingKey(record.compound) }));
  // A stored key may hold direction marks, which `spellingKey` removes.
  const stored = await listCompounds(datasetId, tx);
  for (const compound of stored) compound.key = spellingKey(compound.compound);
  const keyOf = (record: Keyed): string => record.key;

  const { added, restated } = session.newRecords({
    kind: "compounds",
    records,
    stored: stored.map((compound) => [compound.key, splitOf(compound)]),
    keyOf,
    valueOf: splitOf,
    describe: (record) => `the modifier + head of ${quoted(record.compound)}`,
  });
  const stated = records.filter(({ isRestated }) => !isRestated);
  const repeats = stated.length - new Set(stated.map(keyOf)).size;
  if (repeats > 0) session.notes.push(`Skipped ${plural(repeats, "repeated row")}.`);

  const keysWithDerivedCategory = await findKeysWithDerivedCategory(session, stored);
  const factResults = new Map<Fact, Pick<MergeResult<Keyed>, "added" | "restated">>();
  const newValues = <Field extends Fact>(field: Field, kind: ImportedKind): Map<string, Keyed[Field]> => {
    const result = session.newRecords({
      kind,
      records: records.filter((record) => record[field] !== null),
      stored: stored.flatMap((compound) =>
        compound[field] === null ? [] : [[compound.key, compound[field]] as const],
      ),
      keyOf,
      valueOf: (record) => record[field]!,
      describe: (record) => `the ${field} of ${quoted(record.compound)}`,
    });
    // A category that only follows from concreteness is stored too, so that it outlasts an undo of the norms.
    const isDerived = ({ key }: Keyed): boolean => field === "category" && keysWithDerivedCategory.has(key);
    const added = result.added.concat(result.restated.filter(isDerived));
    factResults.set(field, { added, restated: result.restated.filter((record) => !isDerived(record)) });
    return new Map(added.map((record) => [record.key, record[field]]));
  };
  const frequencies = newValues("frequency", "frequencies");
  const categories = newValues("category", "categories");
  const examples = newValues("example", "examples");
  const factsOf = (key: string): Pick<Keyed, "key" | Fact> => ({
    key,
    frequency: frequencies.get(key) ?? null,
    category: categories.get(key) ?? null,
    example: examples.get(key) ?? null,
  });

  const knownConstituents = constituentsOf(stored);
  const newConstituents = [...constituentsOf(added)].filter((text) => !knownConstituents.has(text));
  session.count(
    "constituents",
    newConstituents.length,
    [...constituentsOf(records)].filter((text) => knownConstituents.has(text)).length,
  );

  const termIds = await addTerms(
    session,
    added.flatMap(({ compound, modifier, head }) => [compound, modifier, head]),
  );
  await insertRows(
    tx,
    "Compound",
    added.map(({ key, compound, modifier, head }) => ({
      datasetId,
      ...factsOf(key),
      termId: termIds.get(compound)!,
      modifierId: termIds.get(modifier)!,
      headId: termIds.get(head)!,
    })),
  );

  const filledIn = stored
    .filter(({ key }) => frequencies.has(key) || categories.has(key) || examples.has(key))
    .map(({ id, key }) => ({ id, ...factsOf(key) }));
  if (filledIn.length > 0)
    session.changes.push(`Fills in what was unknown about ${plural(filledIn.length, "compound")}.`);
  await tx.$executeRaw`
    UPDATE "Compound" c SET frequency = coalesce(c.frequency, n.frequency), category = coalesce(c.category, n.category),
      example = coalesce(c.example, n.example)
    FROM json_populate_recordset(NULL::"Compound", ${JSON.stringify(filledIn)}::text::json) n WHERE n.id = c.id`;

  const lexicon = await loadLexicon(session);
  const getId = ({ compound, at }: Keyed): number => lexicon.compound(compound, at).id;
  session.claimRecords("compound", { added, restated }, (record) => [
    getId(record),
    "",
    { words: [record.compound, record.modifier, record.head] },
  ]);
  for (const [field, result] of factResults)
    session.claimRecords(field, result, (record) => [getId(record), String(record[field])]);
  return lexicon;
}

async function findKeysWithDerivedCategory(
  { tx, datasetId }: ImportSession,
  stored: ListedCompound[],
): Promise<Set<string>> {
  if (stored.every(({ category }) => category === null)) return new Set();
  const rows = await tx.$queryRaw<{ key: string }[]>`
    SELECT key FROM "Compound" WHERE "datasetId" = ${datasetId} AND category IS NULL`;
  return new Set(rows.map(({ key }) => key));
}

async function addTerms({ tx, datasetId }: ImportSession, texts: string[]): Promise<Map<string, number>> {
  if (texts.length === 0) return new Map();
  const load = async (): Promise<Map<string, number>> => {
    const terms = await tx.$queryRaw<
      { id: number; text: string }[]
    >`SELECT id, text FROM "Term" WHERE "datasetId" = ${datasetId}`;
    // A stored term may hold direction marks. Later entries win, so an exact spelling takes precedence.
    return new Map([
      ...terms.map(({ id, text }) => [cleanTerm(text), id] as const),
      ...terms.map(({ id, text }) => [text, id] as const),
    ]);
  };
  const known = await load();
  await insertRows(
    tx,
    "Term",
    [...new Set(texts)].filter((text) => !known.has(text)).map((text) => ({ datasetId, text })),
  );
  return load();
}
