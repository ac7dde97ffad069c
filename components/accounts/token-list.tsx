"use client";

import { type ReactNode, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { CopyField } from "@/components/ui/copy-field";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { ListedToken } from "@/lib/accounts/api-tokens";
import { formatTime } from "@/lib/wording";

const URL = "/api/account/tokens";

export function TokenList({ tokens }: { tokens: ListedToken[] }): ReactNode {
  const [fresh, setFresh] = useState<{ id: string; token: string } | null>(null);
  async function issue(values: Record<string, string>, form: HTMLFormElement): Promise<void> {
    setFresh(await callApi<{ id: string; token: string }>("POST", URL, values));
    form.reset();
  }
  return (
    <>
      <Form isInline submitLabel="Make a token" onSubmit={issue}>
        <Field label="What it is for" className="flex-1 basis-40">
          <Input name="name" maxLength={100} required />
        </Field>
      </Form>
      <ul className="text-sm empty:hidden">
        {tokens.map(({ id, name, createdAt, lastUsedAt }) => (
          <li key={id} className="flex flex-col gap-3 border-t border-line py-3 last:pb-0">
            <div className="flex items-center justify-between gap-3">
              <p className="min-w-0 font-medium">
                {name}
                <span className="block text-xs font-normal text-muted">
                  Made {formatTime(createdAt)} ·{" "}
                  {lastUsedAt ? `last used ${formatTime(lastUsedAt)}` : "never used"}
                </span>
              </p>
              <ActionButton
                size="small"
                tone="danger"
                method="DELETE"
                url={`${URL}/${id}`}
                question={`Revoke “${name}”? Scripts that use it stop working.`}
              >
                Revoke
              </ActionButton>
            </div>
            {fresh?.id === id && <CopyField label="Token, shown only now" value={fresh.token} />}
          </li>
        ))}
      </ul>
    </>
  );
}
