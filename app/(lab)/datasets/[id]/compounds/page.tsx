import { page } from "@/app/_access/page";
import { CompoundTable } from "@/components/compounds/compound-table";
import { GoldCaption, GoldChoice } from "@/components/compounds/gold-choice";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { Card } from "@/components/ui/layout";
import { Pager, QuerySearch, QuerySelect } from "@/components/ui/query-controls";
import { browseCompounds, COMPOUND_FILTERS, COMPOUND_ORDERS } from "@/lib/datasets/browse-compounds";
import { getDataset } from "@/lib/datasets/find-dataset";
import { compute } from "@/lib/platform/compute";
import { CATEGORIES, ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { capitalise, plural } from "@/lib/wording";
import { chosenGold } from "./chosen-gold";

const RATING_ORDERS = ROLES_IN_COMPOUND.flatMap((role) =>
  (["highest", "lowest"] as const).map((first) => ({
    role,
    first,
    value: `${first}-${role}`,
    title: `${capitalise(first)} ${role} rating`,
  })),
);

function optionsOf<Key extends string>(
  choices: Record<Key, { title: string }>,
): { value: Key; title: string }[] {
  return (Object.keys(choices) as Key[]).map((value) => ({ value, title: choices[value].title }));
}

const ALL = { value: "", title: "All" };
const FILTERS = optionsOf(COMPOUND_FILTERS);
const ORDERS = optionsOf(COMPOUND_ORDERS);

export default page("datasets:read", async ({ param, query }) => {
  const dataset = await getDataset(param("id"));
  const { gold, golds, goldId } = await chosenGold(dataset.id, query("gold"));
  const search = query("search") ?? "";
  const category = CATEGORIES.find((value) => value === query("category"));
  const filter = FILTERS.find(({ value }) => value === query("filter"))?.value;
  const order = ORDERS.find(({ value }) => value === query("order"))?.value ?? "compound";
  const byRating = gold && RATING_ORDERS.find(({ value }) => value === query("order"));

  const { compounds, total, ...paging } = await browseCompounds(dataset.id, {
    ...{ search, category, filter, page: query("page") },
    order: byRating ? await compute("rankByGold", gold, byRating.role, byRating.first) : order,
  });
  const ids = compounds.map(({ id }) => id);
  return (
    <DatasetFrame dataset={dataset}>
      <Card title={plural(total, "compound")} description={gold && <GoldCaption gold={gold} />}>
        <div className="flex flex-wrap items-end gap-3 max-sm:*:grow">
          <QuerySearch label="Search" name="search" value={search} />
          <QuerySelect
            label="Category"
            name="category"
            value={category ?? ""}
            options={[ALL, ...CATEGORIES.map((value) => ({ value, title: value }))]}
          />
          <QuerySelect label="Show" name="filter" value={filter ?? ""} options={[ALL, ...FILTERS]} />
          <QuerySelect
            label="Order"
            name="order"
            value={byRating?.value ?? order}
            options={[...ORDERS, ...(gold ? RATING_ORDERS : [])]}
          />
          {gold && <GoldChoice gold={gold} golds={golds} />}
        </div>
        {total === 0 ? (
          <p className="py-6 text-center text-sm text-muted">
            No compound matches. Try a shorter search or fewer filters.
          </p>
        ) : (
          <CompoundTable
            {...{ dataset, compounds, goldId }}
            scores={gold && compute("lookUpGold", gold, ids)}
          />
        )}
        <Pager {...paging} />
      </Card>
    </DatasetFrame>
  );
});
