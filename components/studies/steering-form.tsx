"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { formatMoney, type Plan, withReplacements } from "@/lib/studies/plan";

interface Props {
  id: string;
  ratersPerItem: number;
  mostPaid: number;
  plan: Plan;
  currency: string;
}

export function SteeringForm({ id, ratersPerItem, mostPaid, plan, currency }: Props): ReactNode {
  const [raters, setRaters] = useState(String(ratersPerItem));
  const [cap, setCap] = useState(String(mostPaid));
  function changeRaters(text: string): void {
    setRaters(text);
    if (Number(text) >= ratersPerItem)
      setCap(String(mostPaid + withReplacements(Number(text) * plan.batches) - plan.mostPaid));
  }
  return (
    <Form
      isInline
      tone="plain"
      submitLabel={`Apply, for up to ${formatMoney(Number(cap) * plan.costEach, currency)} in all`}
      onSubmit={async () =>
        void (await callApi("PATCH", `/api/studies/${id}`, {
          ratersPerItem: Number(raters),
          mostPaid: Number(cap),
        }))
      }
    >
      <Field label="Raters per item" className="w-36">
        <Input
          type="number"
          min={ratersPerItem}
          max={200}
          value={raters}
          onChange={({ target }) => changeRaters(target.value)}
          required
        />
      </Field>
      <Field label="Cap" className="w-36">
        <Input type="number" min={0} value={cap} onChange={({ target }) => setCap(target.value)} required />
      </Field>
    </Form>
  );
}
