import Link from "next/link";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Tabs } from "@/components/ui/tabs";
import type { Dataset } from "@/lib/datasets/find-dataset";

/** With a `stamp`, taken before the page's data was loaded, the page keeps itself current. */
export function DatasetFrame({
  dataset,
  stamp,
  children,
}: {
  dataset: Dataset;
  stamp?: string;
  children: ReactNode;
}): ReactNode {
  const base = `/datasets/${dataset.id}`;
  const tabs = [
    { href: base, title: "Dashboard" },
    { href: `${base}/compounds`, title: "Compounds" },
    { href: `${base}/studies`, title: "Studies" },
    { href: `${base}/generate`, title: "Generate" },
    { href: `${base}/runs`, title: "Runs" },
    { href: `${base}/imports`, title: "Imports" },
    { href: `${base}/data`, title: "Data" },
  ];
  return (
    <>
      <div className="flex flex-col gap-3">
        <PageHeader
          title={dataset.name}
          above={
            <Link href="/" prefetch={false} className="hover:text-ink">
              Datasets
            </Link>
          }
        />
        <Tabs label="Dataset" tabs={tabs} />
      </div>
      {children}
      {stamp && <LiveRefresh everyMs={750} url={`/api${base}/activity`} stamp={stamp} />}
    </>
  );
}
