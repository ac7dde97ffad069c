import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import type { CompoundProfile } from "@/lib/datasets/describe-compound";
import { formatTime } from "@/lib/wording";
import { CorrectionForm } from "./correction-form";

interface Props {
  datasetId: string;
  compound: CompoundProfile;
  mayManage: boolean;
}

export function CorrectionsCard({ datasetId, compound, mayManage }: Props): ReactNode {
  const { id, whole, modifier, head, statedCategory, frequency, example, corrections } = compound;
  if (!mayManage && corrections.length === 0) return null;
  const table = `/datasets/${datasetId}/compounds`;
  const url = `/api${table}/${id}`;
  const current = {
    compound: whole.text,
    modifier: modifier.text,
    head: head.text,
    category: statedCategory,
    frequency,
    example,
  };
  return (
    <Card
      title="Corrections"
      description="Each is logged here. Judgements never change, and exports keep the words that raters saw."
      actions={
        mayManage && (
          <ActionButton
            tone="danger"
            method="DELETE"
            url={url}
            goTo={table}
            question={`Delete “${whole.text}” with its definitions and pictures?`}
          >
            Delete compound
          </ActionButton>
        )
      }
    >
      <ul className="flex flex-col gap-2 text-sm empty:hidden">
        {corrections.map(({ id, at, actor, text }) => (
          <li key={id}>
            {text}
            <span className="block text-xs text-muted">
              {actor}, {formatTime(at)}
            </span>
          </li>
        ))}
      </ul>
      {mayManage && <CorrectionForm key={corrections.length} url={url} current={current} />}
    </Card>
  );
}
