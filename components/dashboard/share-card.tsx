"use client";

import { type ReactNode, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { CopyField } from "@/components/ui/copy-field";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Card } from "@/components/ui/layout";
import type { Share } from "@/lib/dashboard/shares";
import { formatTime } from "@/lib/wording";

interface Props {
  datasetId: string;
  gold: { id: string; name: string };
  shares: Share[];
  address: string;
  /** The view at which the link opens. */
  query: string;
}

export function ShareCard({ datasetId, gold, shares, address, query }: Props): ReactNode {
  const [link, setLink] = useState<string | null>(null);
  const url = `/api/datasets/${datasetId}/shares`;
  async function share({ note }: Record<string, string>, form: HTMLFormElement): Promise<void> {
    const { path } = await callApi<{ path: string }>("POST", url, { goldId: gold.id, note });
    setLink(address + path + query);
    form.reset();
  }
  return (
    <Card
      title="Share this dashboard"
      description={`Anyone with the link can read the figures for the gold “${gold.name}”, for every run and for the pictures, until you revoke it. It shows no participants and no comments.`}
    >
      <Form isInline tone="plain" submitLabel="Make a link" onSubmit={share}>
        <Field label="Who it is for">
          <Input name="note" maxLength={100} required />
        </Field>
      </Form>
      {link && <CopyField label="Shared link, shown only now" value={link} />}
      {shares.map(({ id, note, gold, createdBy, createdAt }) => (
        <div key={id} className="flex items-center justify-between gap-3 border-t border-line pt-3 text-sm">
          <p className="min-w-0">
            {note}{" "}
            <span className="text-muted">
              · {gold.name} · by {createdBy}, {formatTime(createdAt)}
            </span>
          </p>
          <ActionButton size="small" method="DELETE" url={`${url}/${id}`}>
            Revoke
          </ActionButton>
        </div>
      ))}
    </Card>
  );
}
