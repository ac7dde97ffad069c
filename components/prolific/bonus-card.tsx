import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import type { SentBonus } from "@/lib/recruitment/prolific/overview";
import { formatMoney } from "@/lib/studies/plan";
import { formatTime } from "@/lib/wording";

interface Props {
  studyId: string;
  currency: string;
  bonuses: SentBonus[];
}

export function BonusCard({ studyId, currency, bonuses }: Props): ReactNode {
  return (
    <Card title="Bonuses">
      {bonuses.some(({ state }) => state === "unconfirmed") && (
        <Notice tone="caution">
          Prolific gave no clear answer about a bonus, so it may have been paid, and the lab will not send it
          again. Wait a few minutes, look on Prolific, and record here what you find.
        </Notice>
      )}
      <Table label="Bonuses sent">
        <thead>
          <tr>
            <th>Sent</th>
            <th>To</th>
            <th className="number">Each</th>
            <th className="number">In all, with fees</th>
            <th>Outcome</th>
          </tr>
        </thead>
        <tbody>
          {bonuses.map(({ id, sentAt, recipients, amountEach, total, state }) => (
            <tr key={id}>
              <td className="whitespace-nowrap tabular-nums">{formatTime(sentAt)}</td>
              <td className="max-w-md text-xs">
                {recipients.map((recipient) => recipient ?? "(id not stored)").join(", ")}
              </td>
              <td className="number">{formatMoney(amountEach, currency)}</td>
              <td className="number">{formatMoney(total, currency)}</td>
              <td>
                {state === "unconfirmed" ? (
                  <Settlement url={`/api/studies/${studyId}/prolific/bonuses/${id}`} />
                ) : (
                  <Badge tone={state === "paid" ? "accent" : "neutral"}>
                    {state === "paid" ? "Paid" : "Not paid"}
                  </Badge>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function Settlement({ url }: { url: string }): ReactNode {
  return (
    <div className="flex items-center gap-1.5 whitespace-nowrap">
      <Badge tone="caution">Unconfirmed</Badge>
      <ActionButton size="small" method="PATCH" url={url} body={{ state: "paid" }}>
        It was paid
      </ActionButton>
      <ActionButton
        size="small"
        method="PATCH"
        url={url}
        body={{ state: "unpaid" }}
        question="Does Prolific show no such bonus? If it was paid after all, a new one pays them twice."
      >
        It was not paid
      </ActionButton>
    </div>
  );
}
