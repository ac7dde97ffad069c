import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonLook } from "@/components/ui/button";
import { isDeletableStudy } from "@/lib/studies/delete-study";
import type { Study } from "@/lib/studies/find-study";

interface Props extends ButtonLook {
  study: Pick<Study, "id" | "datasetId" | "status" | "source">;
}

/** Renders nothing while the study is open or paused. */
export function DeleteStudyButton({ study, ...look }: Props): ReactNode {
  const url = `/api/studies/${study.id}`;
  return (
    isDeletableStudy(study) && (
      <ActionButton
        {...look}
        tone="danger"
        method="DELETE"
        url={url}
        questionUrl={`${url}/deletion`}
        goTo={`/datasets/${study.datasetId}/studies`}
      >
        Delete
      </ActionButton>
    )
  );
}
