"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { plural } from "@/lib/wording";
import { useSpending } from "./use-spending";

interface Props {
  studyId: string;
  currency: string;
  submissionIds: string[];
}

/** Approves, pays a bonus to, or asks for the return of the chosen submissions. */
export function PayBar({ studyId, currency, submissionIds }: Props): ReactNode {
  const [bonus, setBonus] = useState("");
  const [reason, setReason] = useState("");
  const { offer, perform, isBusy, panel } = useSpending(`${bonus} ${submissionIds.join()}`);
  const base = `/api/studies/${studyId}/prolific`;
  const isIdle = isBusy || submissionIds.length === 0;
  const amountEach = Math.round(Number(bonus) * 100);

  const approve = (): void =>
    offer({
      url: `${base}/approvals`,
      body: { submissionIds },
      verb: "Approve for",
      outcome: "Approved on Prolific.",
    });
  const payBonus = (): void =>
    offer({
      url: `${base}/bonuses`,
      body: { submissionIds, amountEach },
      verb: "Pay",
      outcome: "Prolific has accepted the bonus, and pays it within minutes.",
    });
  const askForReturn = (): void =>
    perform(async () => {
      const { asked } = await callApi<{ asked: number }>("POST", `${base}/returns`, {
        submissionIds,
        reason,
      });
      return `Asked for the return of ${plural(asked, "submission")}.`;
    });

  return (
    <div
      role="group"
      aria-label="Pay on Prolific"
      className="flex flex-col gap-2 rounded-lg border border-line p-3"
    >
      <div className="flex flex-wrap items-end gap-x-5 gap-y-2">
        <Button disabled={isIdle} onClick={approve}>
          Approve on Prolific…
        </Button>
        <div className="flex items-end gap-1.5">
          <Field label={`Bonus each, ${currency}`} className="w-32">
            <Input
              type="number"
              min={0.01}
              step={0.01}
              value={bonus}
              onChange={({ target }) => setBonus(target.value)}
            />
          </Field>
          <Button disabled={isIdle || !(amountEach > 0)} onClick={payBonus}>
            Pay bonus…
          </Button>
        </div>
        <div className="flex flex-1 basis-72 flex-wrap items-end gap-1.5">
          <Field label="Reason for a return, sent to them" className="flex-1 basis-48">
            <Input value={reason} maxLength={500} onChange={({ target }) => setReason(target.value)} />
          </Field>
          <Button disabled={isIdle || reason.trim() === ""} onClick={askForReturn}>
            Ask for a return
          </Button>
        </div>
      </div>
      {panel}
    </div>
  );
}
