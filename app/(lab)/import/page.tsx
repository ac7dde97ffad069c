import { page } from "@/app/_access/page";
import { ComposiGenOffer, SampleOffer } from "@/components/datasets/starting-points";
import { ImportFlow } from "@/components/importing/import-flow";
import { PageHeader } from "@/components/ui/layout";
import { listDatasets } from "@/lib/datasets/list-datasets";
import { listKindChoices } from "@/lib/formats/kinds/registry";

export default page("datasets:manage", async ({ query }) => (
  <>
    <PageHeader title="Import" />
    <ImportFlow
      kinds={listKindChoices()}
      datasetNames={(await listDatasets()).map(({ name }) => name)}
      dataset={query("dataset") ?? ""}
    >
      <div className="grid gap-4 md:grid-cols-2">
        <ComposiGenOffer />
        <SampleOffer />
      </div>
    </ImportFlow>
  </>
));
