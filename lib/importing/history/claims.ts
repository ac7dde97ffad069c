// A claim records that an import stated a fact. The import that stored the fact owns it, and any other restates it.
// Undoing the owner transfers the fact to the earliest import that restated it, or else removes it. A fact that was
// stored in another way has no owner, so no undo removes it. Row ids are never reused, so a claim on a deleted row is inert.
import type { Transaction } from "@/lib/platform/database";
import type { FactType } from "./fact-types";

/** These have a UUID, which is the claim's scope. */
export type ContainerType = "study" | "gold" | "run";

/** A `ratedTerm` is never owned: it records that imported judgements need the term. */
export type ClaimType = FactType | ContainerType | "compound" | "image" | "credit" | "ratedTerm";

/** `rowId` and `key` identify the fact. `attributes` are the values in which two statements of it may differ. */
export type Claim = [rowId: number, key: string, attributes?: Record<string, unknown>];

export interface ClaimSet {
  type: ClaimType;
  scope: string;
  owned: Claim[];
  restated: Claim[];
}

export interface StoredClaimSet extends ClaimSet {
  importId: string;
}

/** When a gold becomes the default by itself. `overMeans` includes `ifNone`. */
export type DefaultGoldRule = "never" | "ifNone" | "overMeans";

export const getClaimKey = ([rowId, key]: Claim): string => `${rowId} ${key}`;

/** Collects the claims of the import in progress. */
export class ClaimRecorder {
  private readonly sets = new Map<string, ClaimSet>();
  private readonly containerIds = new Set<string>();
  private lastTimestamp = 0;

  constructor(
    private readonly tx: Transaction,
    private readonly importId: string,
  ) {}

  add(type: ClaimType, { scope = "", owned = [], restated = [] }: Partial<Omit<ClaimSet, "type">>): void {
    if (owned.length + restated.length === 0) return;
    const earlier = this.sets.get(`${type} ${scope}`);
    this.sets.set(`${type} ${scope}`, {
      type,
      scope,
      owned: earlier?.owned.concat(owned) ?? owned,
      restated: earlier?.restated.concat(restated) ?? restated,
    });
  }

  /** The first claim on a container stands. Its timestamp becomes `createdAt` if this import inherits it. */
  addContainer(type: ContainerType, id: string, isOwned: boolean, attributes: Record<string, unknown>): void {
    if (this.hasContainer(id)) return;
    this.containerIds.add(id);
    this.lastTimestamp = Math.max(Date.now(), this.lastTimestamp + 1);
    const claim: Claim = [0, "", { ...attributes, createdAt: new Date(this.lastTimestamp) }];
    this.add(type, { scope: id, [isOwned ? "owned" : "restated"]: [claim] });
  }

  /** For rows that the import's data refers to without stating their values. */
  addReferences(type: "compound" | "image" | "ratedTerm", rowIds: number[]): void {
    this.add(type, { restated: [...new Set(rowIds)].map((rowId) => [rowId, ""]) });
  }

  hasContainer(id: string): boolean {
    return this.containerIds.has(id);
  }

  /** Appends the collected claims to the stored ones, and frees their memory. */
  async flush(): Promise<void> {
    for (const { type, scope, owned, restated } of this.sets.values())
      await this.tx.$executeRaw`
        INSERT INTO "ImportClaim" AS c ("importId", type, scope, owned, restated)
        VALUES (${this.importId}, ${type}, ${scope}, ${JSON.stringify(owned)}::text::jsonb, ${JSON.stringify(restated)}::text::jsonb)
        ON CONFLICT ("importId", type, scope) DO UPDATE SET owned = c.owned || excluded.owned, restated = c.restated || excluded.restated`;
    this.sets.clear();
  }
}

/** Replaces the stored set. */
export async function saveClaimSet(
  tx: Transaction,
  { importId, type, scope, owned, restated }: StoredClaimSet,
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "ImportClaim" ("importId", type, scope, owned, restated)
    VALUES (${importId}, ${type}, ${scope}, ${JSON.stringify(owned)}::text::jsonb, ${JSON.stringify(restated)}::text::jsonb)
    ON CONFLICT ("importId", type, scope) DO UPDATE SET owned = excluded.owned, restated = excluded.restated`;
}

/** In the order of the imports. Without `scope` or `importId`, those of every scope or import. */
export async function loadClaimSets(
  tx: Transaction,
  datasetId: string,
  { types, scope, importId }: { types: ClaimType[]; scope?: string; importId?: string },
): Promise<StoredClaimSet[]> {
  // As text, since Prisma would copy each parsed value several times.
  const rows = await tx.$queryRaw<(Omit<StoredClaimSet, "owned" | "restated"> & { claims: string })[]>`
    SELECT c."importId", c.type, c.scope, format('[%s,%s]', c.owned, c.restated) AS claims
    FROM "ImportClaim" c JOIN "Import" i ON i.id = c."importId"
    WHERE i."datasetId" = ${datasetId} AND c.type = ANY(${types}::text[])
      AND c.scope = coalesce(${scope ?? null}, c.scope) AND i.id = coalesce(${importId ?? null}, i.id)
    ORDER BY i.position`;
  return rows.map(({ claims, ...row }) => {
    const [owned, restated] = JSON.parse(claims) as [Claim[], Claim[]];
    return { ...row, owned, restated };
  });
}
