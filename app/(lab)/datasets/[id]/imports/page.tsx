import Link from "next/link";
import { page } from "@/app/_access/page";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { ImportList } from "@/components/importing/import-list";
import { buttonStyle } from "@/components/ui/button";
import { Card, EmptyState } from "@/components/ui/layout";
import { can } from "@/lib/accounts/permissions";
import { getDataset } from "@/lib/datasets/find-dataset";
import { listImports } from "@/lib/importing/history/list-imports";

export default page("datasets:read", async ({ param, member }) => {
  const dataset = await getDataset(param("id"));
  const isAdmin = can(member, "datasets:manage");
  const records = await listImports(dataset.id, isAdmin);
  const importLink = isAdmin && (
    <Link href={{ pathname: "/import", query: { dataset: dataset.name } }} className={buttonStyle()}>
      Import files
    </Link>
  );
  return (
    <DatasetFrame dataset={dataset}>
      {records.length === 0 ? (
        <EmptyState title="No imports to undo" actions={importLink}>
          Each import and push is listed here until it is undone.
        </EmptyState>
      ) : (
        <Card
          title="Imports"
          description="Newest first. Undoing one leaves the dataset as if it had not happened, so what another import also has stays."
          actions={importLink}
        >
          <ImportList datasetId={dataset.id} records={records} isAdmin={isAdmin} />
        </Card>
      )}
    </DatasetFrame>
  );
});
