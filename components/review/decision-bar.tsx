"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { Decision } from "@/lib/review/decide";
import { plural } from "@/lib/wording";

const GROUPS: Partial<Record<Decision, string>>[] = [
  { exclude: "Leave out of the gold", include: "Take into the gold" },
  { withhold: "Do not pay", owe: "Mark as to pay", settle: "Mark as paid" },
];

export function DecisionBar({
  studyId,
  assignmentIds,
}: {
  studyId: string;
  assignmentIds: number[];
}): ReactNode {
  const { run, isBusy, error } = useAction();
  const [reason, setReason] = useState("");
  const [outcome, setOutcome] = useState("");
  const decide = (decision: string): void =>
    run(async () => {
      const { changed } = await callApi<{ changed: number }>("POST", `/api/studies/${studyId}/decisions`, {
        decision,
        assignmentIds,
        reason,
      });
      const unchanged = assignmentIds.length - changed;
      setOutcome(
        `Changed ${plural(changed, "questionnaire")}.${unchanged > 0 ? ` It did not apply to ${unchanged}.` : ""}`,
      );
    });
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-x-5 gap-y-2">
        <Field label="Reason, for the log" className="flex-1 basis-40">
          <Input value={reason} maxLength={500} onChange={({ target }) => setReason(target.value)} />
        </Field>
        {GROUPS.map((group, index) => (
          <div key={index} className="flex flex-wrap gap-1.5">
            {Object.entries(group).map(([decision, label]) => (
              <Button
                key={decision}
                disabled={isBusy || assignmentIds.length === 0}
                onClick={() => decide(decision)}
              >
                {label}
              </Button>
            ))}
          </div>
        ))}
      </div>
      <p role="status" className="text-sm text-muted empty:hidden">
        {outcome}
      </p>
      {error && <Notice tone="danger">{error}</Notice>}
    </div>
  );
}
