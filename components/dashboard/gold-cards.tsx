import Link from "next/link";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import type { PoolableStudy } from "@/lib/evaluation/define-gold";
import { mayDeleteGold } from "@/lib/evaluation/delete-gold";
import { describeScoring } from "@/lib/evaluation/describe-scoring";
import { describeGold, type GoldInfo } from "@/lib/evaluation/find-gold";
import { describeRule } from "@/lib/evaluation/gold-rule";
import { formatTime } from "@/lib/wording";
import { FreezeForm, GoldRuleForm } from "./gold-forms";

interface Props {
  datasetId: string;
  /** Null if the dataset has no gold, as after the deletion of the study behind its last one. */
  gold: GoldInfo | null;
  golds: GoldInfo[];
  studies: PoolableStudy[];
  /** The labels of the finished runs. */
  runs: string[];
  isAdmin: boolean;
}

export function GoldCards({ datasetId, gold, golds, studies, runs, isAdmin }: Props): ReactNode {
  function contentsOf({ kind, rule, studyIds, createdAt }: GoldInfo): string {
    if (kind === "means") return "Imported means.";
    const names = studies
      .filter(({ id }) => studyIds.includes(id))
      .map(({ name }) => name)
      .join(" and ");
    return `${names || "A deleted study"}, ${kind === "live" ? "live" : `as of ${formatTime(createdAt)}`}. ${rule ? describeRule(rule) : ""}`;
  }
  return (
    <>
      {gold && (
        <Card
          title="This dataset's golds"
          description="A live gold follows every new judgement and exclusion. Freeze one for a paper, and its figures stay as they are unless a participant withdraws or is erased."
        >
          <Table label="Golds">
            <thead>
              <tr>
                <th>Gold</th>
                <th>Made of</th>
                <th className="number">Change</th>
              </tr>
            </thead>
            <tbody>
              {golds.map((listed) => (
                <tr key={listed.id}>
                  <th scope="row">
                    <Link href={`?panel=golds&gold=${listed.id}`} prefetch={false} className="link">
                      {describeGold(listed)}
                    </Link>{" "}
                    {listed.isDefault && <Badge tone="accent">Default</Badge>}
                  </th>
                  <td className="min-w-48 text-muted">
                    {contentsOf(listed)} {describeScoring(listed)}
                  </td>
                  <td className="number space-x-2">
                    {isAdmin && !listed.isDefault && listed.scoring !== "assisted" && (
                      <ActionButton
                        size="small"
                        method="PUT"
                        url={`/api/datasets/${datasetId}/golds/${listed.id}/default`}
                      >
                        Make default
                      </ActionButton>
                    )}
                    {mayDeleteGold(listed, isAdmin) && (
                      <ActionButton
                        size="small"
                        tone="danger"
                        method="DELETE"
                        url={`/api/datasets/${datasetId}/golds/${listed.id}`}
                        questionUrl={`/api/datasets/${datasetId}/golds/${listed.id}/deletion`}
                        goTo="?panel=golds"
                      >
                        Delete
                      </ActionButton>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </Table>
          {gold.kind === "live" && <FreezeForm datasetId={datasetId} gold={gold} />}
        </Card>
      )}
      {studies.length > 0 && (
        <Card
          title="A gold by a rule"
          description="Pool studies, leave raters out, or adjust for how they differ. This changes no study, place or payment."
        >
          <GoldRuleForm datasetId={datasetId} gold={gold} studies={studies} runs={runs} />
        </Card>
      )}
    </>
  );
}
