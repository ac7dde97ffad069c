import Link from "next/link";
import { page } from "@/app/_access/page";
import { FirstVisit } from "@/components/datasets/starting-points";
import { buttonStyle } from "@/components/ui/button";
import { EmptyState, PageHeader } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { can } from "@/lib/accounts/permissions";
import { listDatasets } from "@/lib/datasets/list-datasets";
import { plural } from "@/lib/wording";

export default page("datasets:read", async ({ member }) => {
  const datasets = await listDatasets();
  const mayImport = can(member, "datasets:manage");
  if (datasets.length === 0) {
    return (
      <>
        <PageHeader
          title="Welcome"
          description="Does a compound's meaning follow from its parts? Ask people, predict their answers, and see which method tracks them."
        />
        {mayImport ? (
          <FirstVisit />
        ) : (
          <EmptyState title="No datasets yet">Ask an admin to import one or to load the sample.</EmptyState>
        )}
      </>
    );
  }
  const importLink = (
    <Link href="/import" className={buttonStyle({ tone: "primary" })}>
      New dataset
    </Link>
  );
  return (
    <>
      <PageHeader title="Datasets" actions={mayImport && importLink} />
      <ul className="grid gap-4 sm:grid-cols-2 lg:grid-cols-3">
        {datasets.map(({ id, name, language, isSample, _count }) => (
          <li key={id} className="min-w-0">
            <Link
              href={`/datasets/${id}`}
              prefetch={false}
              className="block h-full rounded-xl border border-line bg-surface p-5 hover:border-accent"
            >
              <h2 className="font-serif text-xl font-semibold">
                {name} {isSample && <Badge tone="caution">Simulated raters</Badge>}
              </h2>
              <p className="mt-1 text-sm text-muted">
                {[
                  language,
                  plural(_count.compounds, "compound"),
                  plural(_count.studies, "study", "studies"),
                  plural(_count.runs, "run"),
                ].join(" · ")}
              </p>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
});
