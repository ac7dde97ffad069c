import { page } from "@/app/_access/page";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { ImportDetails } from "@/components/importing/import-details";
import { UndoCard } from "@/components/importing/undo-card";
import { can } from "@/lib/accounts/permissions";
import { getDataset } from "@/lib/datasets/find-dataset";
import { canUndoImport } from "@/lib/importing/history/import-record";
import { getImport, toImportRecord } from "@/lib/importing/history/list-imports";
import { compute } from "@/lib/platform/compute";

export default page("datasets:read", async ({ param, member }) => {
  const dataset = await getDataset(param("id"));
  const isAdmin = can(member, "datasets:manage");
  const record = toImportRecord(await getImport(dataset.id, param("import")), isAdmin);
  const report =
    canUndoImport(record.kind, isAdmin) &&
    (await compute("undoImport", dataset.id, record.id, { dryRun: true, isAdmin }));
  return (
    <DatasetFrame dataset={dataset}>
      {report && <UndoCard datasetId={dataset.id} record={record} report={report} />}
      <ImportDetails record={record} />
    </DatasetFrame>
  );
});
