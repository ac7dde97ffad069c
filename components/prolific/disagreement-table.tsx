"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Table } from "@/components/ui/table";
import type { Disagreement } from "@/lib/recruitment/prolific/disagreements";
import { describeStatus } from "@/lib/recruitment/prolific/statuses";
import { ENDINGS } from "@/lib/studies/endings";
import { PayBar } from "./pay-bar";

interface Props {
  studyId: string;
  currency: string;
  disagreements: Disagreement[];
}

export function DisagreementTable({ studyId, currency, disagreements }: Props): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = ticked.filter((id) => disagreements.some(({ submissionId }) => submissionId === id));
  return (
    <>
      <PayBar studyId={studyId} currency={currency} submissionIds={chosen} />
      <Table label="Submissions to look at">
        <thead>
          <tr>
            <th className="w-0">
              <span className="sr-only">Select</span>
            </th>
            <th>Participant</th>
            <th>What differs</th>
            <th>On Prolific</th>
            <th>Code entered</th>
          </tr>
        </thead>
        <tbody>
          {disagreements.map(
            ({ submissionId, externalId, participantId, problem, status, ending }, index) => (
              <tr key={index}>
                <td>
                  {submissionId && status && (
                    <input
                      type="checkbox"
                      aria-label={`Select submission ${submissionId}`}
                      className="block size-5"
                      checked={chosen.includes(submissionId)}
                      onChange={({ target }) =>
                        setTicked(
                          target.checked
                            ? [...chosen, submissionId]
                            : chosen.filter((id) => id !== submissionId),
                        )
                      }
                    />
                  )}
                </td>
                <th scope="row">
                  {participantId === null ? (
                    (externalId ?? "Id not stored")
                  ) : (
                    <Link
                      href={`/studies/${studyId}/participants/${participantId}`}
                      prefetch={false}
                      className="link"
                    >
                      {externalId ?? "No id"}
                    </Link>
                  )}
                  {submissionId && (
                    <span className="block text-xs font-normal text-muted">Submission {submissionId}</span>
                  )}
                  {participantId === null && externalId !== null && (
                    <ActionButton
                      url={`/api/studies/${studyId}/prolific/erasures`}
                      body={{ externalId }}
                      tone="danger"
                      size="small"
                      question={`Erase the ids of ${externalId}? The lab cannot pay them or ask for a return afterwards.`}
                    >
                      Erase ids
                    </ActionButton>
                  )}
                </th>
                <td>{problem}</td>
                <td>{status ? describeStatus(status) : "–"}</td>
                <td>{ending ? ENDINGS[ending] : "–"}</td>
              </tr>
            ),
          )}
        </tbody>
      </Table>
    </>
  );
}
