import { pagingOf } from "@/lib/paginate";
import { db, type Prisma } from "@/lib/platform/database";
import { ABSTRACT_UP_TO, categoryOf, CONCRETE_FROM } from "@/lib/semantics/concreteness";
import { toClosedKey } from "@/lib/semantics/search";
import type { Category } from "@/lib/semantics/vocabulary";
import type { ListedCompound } from "./list-compounds";

type Where = Prisma.CompoundWhereInput;

const JOINERS = " -\u2010\u2011\u2013";
/** Each id is a bind parameter, of which a statement has at most 32,767. */
const MAX_IDS_IN_QUERY = 10_000;

const RATED: Where = {
  OR: [
    { items: { some: { judgements: { some: { value: { not: null } } } } } },
    { storedScores: { some: {} } },
  ],
};

export const COMPOUND_FILTERS = {
  rated: { title: "With ratings", where: RATED },
  unrated: { title: "Without ratings", where: { NOT: RATED } },
  undefined: { title: "Without a definition", where: { term: { definitions: { none: {} } } } },
  pictured: { title: "With a picture", where: { term: { images: { some: { blobHash: { not: null } } } } } },
  corrected: { title: "Corrected", where: { corrections: { some: {} } } },
} satisfies Record<string, { title: string; where: Where }>;

export const COMPOUND_ORDERS = {
  compound: { title: "Compound", by: [] },
  head: { title: "Head", by: [{ head: { text: "asc" } }] },
  modifier: { title: "Modifier", by: [{ modifier: { text: "asc" } }] },
  frequency: { title: "Most frequent", by: [{ frequency: { sort: "desc", nulls: "last" } }] },
} satisfies Record<string, { title: string; by: Prisma.CompoundOrderByWithRelationInput[] }>;

export interface CompoundView {
  search?: string;
  category?: Category;
  filter?: keyof typeof COMPOUND_FILTERS;
  headId?: number;
  /** A named order, or the ids of the compounds that come first. */
  order?: keyof typeof COMPOUND_ORDERS | number[];
  page?: string;
  pageSize?: number;
}

export type BrowsedCompound = Pick<
  ListedCompound,
  "id" | "compound" | "modifier" | "head" | "termId" | "headId" | "category" | "frequency"
> & { definition: string | null };

export interface CompoundPage {
  compounds: BrowsedCompound[];
  total: number;
  page: number;
  pages: number;
}

export async function browseCompounds(datasetId: string, view: CompoundView): Promise<CompoundPage> {
  const { search, category, filter, headId, order = "compound" } = view;
  const matches = search ? await searchCompounds(datasetId, search) : undefined;
  const where: Where = {
    datasetId,
    headId,
    id: matches && matches.size <= MAX_IDS_IN_QUERY ? { in: [...matches] } : undefined,
    AND: [category ? inCategory(category) : {}, filter ? COMPOUND_FILTERS[filter].where : {}],
  };
  const orderBy = [...(Array.isArray(order) ? [] : COMPOUND_ORDERS[order].by), { key: "asc" } as const];
  // PostgreSQL paginates, unless the selection or the order is a list of ids.
  const allIds =
    matches || Array.isArray(order)
      ? withFirst(Array.isArray(order) ? order : [], await findIds({ where, orderBy })).filter(
          (id) => matches?.has(id) ?? true,
        )
      : undefined;
  const total = allIds?.length ?? (await db().compound.count({ where }));
  const { page, pages, skip, take } = pagingOf(total, view.page, view.pageSize);
  const ids = allIds?.slice(skip, skip + take) ?? (await findIds({ where, orderBy, skip, take }));

  const rows = await db().compound.findMany({
    where: { id: { in: ids } },
    include: {
      term: { include: { definitions: { orderBy: { position: "asc" }, take: 1 } } },
      modifier: true,
      head: true,
    },
  });
  const compounds = rows
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ id, termId, headId, frequency, term, modifier, head, category }) => ({
      ...{ id, termId, headId, frequency },
      compound: term.text,
      modifier: modifier.text,
      head: head.text,
      category: category ?? categoryOf(modifier.concreteness, head.concreteness),
      definition: term.definitions[0]?.text ?? null,
    }));
  return { compounds, total, page, pages };
}

async function findIds(query: Omit<Prisma.CompoundFindManyArgs, "select" | "include">): Promise<number[]> {
  return (await db().compound.findMany({ ...query, select: { id: true } })).map(({ id }) => id);
}

function withFirst(first: number[], ids: number[]): number[] {
  const rest = new Set(ids);
  return [...first.filter((id) => rest.delete(id)), ...rest];
}

/**
 * The ids of the compounds that contain `query`, ignoring case and joiners as `createSearchFilter` does.
 * The constituents are searched too, since `Schule` is no part of the spelling of `Schulbuch`.
 */
async function searchCompounds(datasetId: string, query: string): Promise<Set<number>> {
  const key = toClosedKey(query).replaceAll("\0", "");
  const rows = await db().$queryRaw<{ id: number }[]>`
    WITH terms AS MATERIALIZED (
      SELECT id FROM "Term" WHERE "datasetId" = ${datasetId} AND strpos(translate(lower(text), ${JOINERS}, ''), ${key}) > 0
    )
    SELECT id FROM "Compound" WHERE "datasetId" = ${datasetId} AND (strpos(replace(key, ' ', ''), ${key}) > 0
      OR "modifierId" IN (TABLE terms) OR "headId" IN (TABLE terms))`;
  return new Set(rows.map(({ id }) => id));
}

function inCategory(category: Category): Where {
  const [modifier, head] = [...category].map((letter) => ({
    concreteness: letter === "A" ? { lte: ABSTRACT_UP_TO } : { gte: CONCRETE_FROM },
  }));
  return { OR: [{ category }, { category: null, modifier, head }] };
}
