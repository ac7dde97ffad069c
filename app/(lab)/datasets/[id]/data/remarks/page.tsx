import { page } from "@/app/_access/page";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { RemarkReview } from "@/components/exporting/remark-review";
import { Card, EmptyState } from "@/components/ui/layout";
import { Pager } from "@/components/ui/query-controls";
import { getDataset } from "@/lib/datasets/find-dataset";
import { browseRemarks } from "@/lib/datasets/remarks";

export default page("datasets:manage", async ({ param, query }) => {
  const dataset = await getDataset(param("id"));
  const { remarks, page, pages } = await browseRemarks(dataset.id, query("page"));
  return (
    <DatasetFrame dataset={dataset}>
      {remarks.length === 0 ? (
        <EmptyState title="No comments or sentences">
          They appear here once their questionnaire is finished.
        </EmptyState>
      ) : (
        <Card
          title="Review comments and sentences"
          description="Tick only what cannot identify anyone. Ticked texts go into every export of the judgements, releases included. Save each page before you turn it."
        >
          <RemarkReview key={page} url={`/api/datasets/${dataset.id}/remarks`} remarks={remarks} />
          <Pager page={page} pages={pages} />
        </Card>
      )}
    </DatasetFrame>
  );
});
