// The facts that are one row or one column. A new one needs an entry here, and a claim where it is stored.
import type { Prisma, Transaction } from "@/lib/platform/database";
import type { Claim } from "./claims";

export type SubjectTable = "Compound" | "Term" | "Image";

interface FactDefinition {
  /** Singular and plural. */
  nouns: [string, string?];
  table: Prisma.ModelName;
  /** The table of a claim's `rowId`, if its rows can be merged. */
  subject?: SubjectTable;
  /** SQL that joins a row `t` of `table` to a claim `c (id, key, attributes, scope)`. */
  condition: string;
  /** Removal sets this column to null. Without it, removal deletes the row. */
  column?: string;
  /** SQL assignments that apply the `attributes` of the import that inherits the fact. */
  assignments?: string;
}

/** The key is the imported value, so a value that a member has corrected since is not removed. */
const defineColumnFact = (
  nouns: FactDefinition["nouns"],
  table: SubjectTable,
  column: string,
  sqlType: string,
): FactDefinition => ({
  nouns,
  table,
  subject: table,
  column,
  condition: `t.id = c.id AND t."${column}" = c.key::${sqlType}`,
});

export const FACT_TYPES = {
  frequency: defineColumnFact(["frequency", "frequencies"], "Compound", "frequency", "float8"),
  category: defineColumnFact(["category", "categories"], "Compound", "category", '"Category"'),
  example: defineColumnFact(["example sentence"], "Compound", "example", "text"),
  concreteness: defineColumnFact(["concreteness norm"], "Term", "concreteness", "float8"),
  // Editing a term's definitions replaces its rows and may reorder them, so the key is the text and its occurrence index.
  definition: {
    nouns: ["definition"],
    table: "Definition",
    subject: "Term",
    condition: `t."termId" = c.id AND c.key = (
      SELECT count(*) FROM "Definition" WHERE "termId" = t."termId" AND text = t.text AND position < t.position
    ) || ' ' || t.text`,
    assignments: "source = c.attributes->>'source'",
  },
  imageFile: defineColumnFact(["image file"], "Image", "blobHash", "text"),
  imageScore: {
    nouns: ["image score"],
    table: "ImageScore",
    subject: "Image",
    condition: `t."imageId" = c.id AND t.metric = c.key::json->>0 AND t.value = (c.key::json->>1)::float8`,
    assignments: "model = c.attributes->>'model', text = c.attributes->>'text'",
  },
  mean: {
    nouns: ["mean rating"],
    table: "StoredScore",
    subject: "Compound",
    condition: `t."goldId" = c.scope AND t."compoundId" = c.id AND t.aspect = c.key::"Aspect"`,
    assignments: "sd = (c.attributes->>'sd')::float8, n = (c.attributes->>'n')::int",
  },
  prediction: {
    nouns: ["prediction"],
    table: "Prediction",
    subject: "Compound",
    condition: `t."runId" = c.scope AND t."compoundId" = c.id AND t.aspect = c.key::"Aspect"`,
  },
  vector: {
    nouns: ["word vector"],
    table: "RunVector",
    subject: "Term",
    condition: `t."runId" = c.scope AND t."termId" = c.id`,
  },
  correction: { nouns: ["logged correction"], table: "Correction", condition: "t.id = c.id" },
} satisfies Record<string, FactDefinition>;

export type FactType = keyof typeof FACT_TYPES;

export const getFactDefinition = (type: FactType): FactDefinition => FACT_TYPES[type];

export const isFactType = (type: string): type is FactType => type in FACT_TYPES;

const CLAIMS = `(
  SELECT id, key, attributes::jsonb, $4::text AS scope FROM unnest($1::int[], $2::text[], $3::text[]) u (id, key, attributes)
) c`;

function toParameters(scope: string, claims: Claim[]): unknown[] {
  return [
    claims.map(([rowId]) => rowId),
    claims.map(([, key]) => key),
    claims.map(([, , attributes]) => JSON.stringify(attributes ?? null)),
    scope,
  ];
}

/** Returns the number of facts removed. */
export function removeFacts(
  tx: Transaction,
  type: FactType,
  scope: string,
  claims: Claim[],
): Promise<number> {
  const { table, column, condition } = getFactDefinition(type);
  const statement = column
    ? `UPDATE "${table}" t SET "${column}" = NULL FROM`
    : `DELETE FROM "${table}" t USING`;
  return tx.$executeRawUnsafe(`${statement} ${CLAIMS} WHERE ${condition}`, ...toParameters(scope, claims));
}

export async function applyFactAttributes(
  tx: Transaction,
  type: FactType,
  scope: string,
  claims: Claim[],
): Promise<void> {
  const { table, assignments, condition } = getFactDefinition(type);
  if (!assignments) return;
  await tx.$executeRawUnsafe(
    `UPDATE "${table}" t SET ${assignments} FROM ${CLAIMS} WHERE ${condition}`,
    ...toParameters(scope, claims),
  );
}

export async function isFactStored(
  tx: Transaction,
  type: FactType,
  scope: string,
  claim: Claim,
): Promise<boolean> {
  const { table, condition } = getFactDefinition(type);
  const rowCount = await tx.$executeRawUnsafe(
    `SELECT FROM "${table}" t, ${CLAIMS} WHERE ${condition}`,
    ...toParameters(scope, [claim]),
  );
  return rowCount > 0;
}
