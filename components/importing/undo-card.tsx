import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { describeSource } from "@/lib/importing/history/describe-import";
import { type ImportRecord, listUndoSections, type UndoReport } from "@/lib/importing/history/import-record";
import { Points } from "./import-outcome";

interface Props {
  datasetId: string;
  record: ImportRecord;
  /** Of a dry run. */
  report: UndoReport;
}

export function UndoCard({ datasetId, record, report }: Props): ReactNode {
  const { blockers } = report;
  const sections = listUndoSections({ ...report, blockers: [] });
  const question = [
    `Undo the import “${describeSource(record)}”?`,
    ...sections.map(({ title, lines }) => [`${title}:`, ...lines].join("\n• ")),
  ].join("\n\n");
  return (
    <Card
      title="Undo this import"
      description="The dataset will be as if this import had not happened. To get the data back, import it again."
      actions={
        blockers.length === 0 && (
          <ActionButton
            tone="danger"
            url={`/api/v1/datasets/${datasetId}/imports/${record.id}/undo`}
            goTo={`/datasets/${datasetId}/imports`}
            question={question}
          >
            Undo import
          </ActionButton>
        )
      }
    >
      {blockers.length > 0 && (
        <Notice tone="caution">{["Later work prevents the undo.", ...blockers].join("\n")}</Notice>
      )}
      <div className="grid gap-x-10 gap-y-5 md:grid-cols-2">
        {sections.map(({ title, lines }) => (
          <Points key={title} title={title} points={lines} />
        ))}
      </div>
    </Card>
  );
}
