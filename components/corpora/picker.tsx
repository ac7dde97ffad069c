"use client";

import { type ReactNode, useMemo, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Card, Figure, Figures } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { RestoredNotice } from "@/components/ui/restored-notice";
import { useUnsavedChanges } from "@/components/ui/use-unsaved-changes";
import { useWarningBeforeLeaving } from "@/components/ui/use-warning-before-leaving";
import { parseInput } from "@/lib/parse-input";
import { type Candidate, compoundOf, type CutOffs } from "@/lib/semantics/candidates";
import { type Balance, balanceSchema, countByCategory, pickBalanced } from "@/lib/semantics/picker";
import { CATEGORIES, SUBSET_NAMES } from "@/lib/semantics/vocabulary";
import { plural } from "@/lib/wording";
import { FamilyTable } from "./family-table";

interface Props {
  corpusId: string;
  cutOffs: CutOffs;
  candidates: Candidate[];
}

export function Picker({ corpusId, cutOffs, candidates }: Props): ReactNode {
  const [balance, setBalance] = useState<Balance>(() => balanceSchema.parse({}));
  const proposal = useMemo(() => pickBalanced(candidates, balance).map(compoundOf), [candidates, balance]);
  const [adjusted, setAdjusted] = useState<ReadonlySet<string> | null>(null);
  const unsaved = useUnsavedChanges<string[]>(`choice ${corpusId} ${JSON.stringify(cutOffs)}`, (texts) =>
    setAdjusted(new Set(texts)),
  );
  function adjust(texts: ReadonlySet<string> | null): void {
    setAdjusted(texts);
    unsaved.store(texts && [...texts]);
  }
  useWarningBeforeLeaving(adjusted !== null);
  const chosenTexts = adjusted ?? new Set(proposal);
  const chosen = candidates.filter((candidate) => chosenTexts.has(compoundOf(candidate)));
  const counts = countByCategory(chosen);

  function propose(values: Record<string, string>): Promise<void> {
    const { perHead, perModifier, ...quotas } = Object.fromEntries(
      Object.entries(values).map(([name, text]) => [name, Number(text)]),
    );
    if (adjusted === null || confirm("Replace your own choices with a new proposal?")) {
      setBalance(parseInput(balanceSchema, { quotas, perHead, perModifier }));
      adjust(null);
    }
    return Promise.resolve();
  }

  function toggle(text: string): void {
    const next = new Set(chosenTexts);
    if (!next.delete(text)) next.add(text);
    adjust(next);
  }

  async function save({ dataset }: Record<string, string>): Promise<string> {
    const compounds = chosen.toSorted((a, b) => a.head.localeCompare(b.head)).map(compoundOf);
    const { id } = await callApi<{ id: string }>("POST", `/api/corpora/${corpusId}/datasets`, {
      dataset,
      cutOffs,
      compounds,
    });
    unsaved.store(null);
    return `/datasets/${id}/compounds`;
  }

  return (
    <Card
      title="4. Choose"
      description="The proposal shares heads, varies modifiers and fills a quota for each category: A is abstract and C concrete, modifier first. Read it through, since taggers err."
    >
      {unsaved.isRestored && <RestoredNotice onDiscard={() => adjust(null)} />}
      <Form submitLabel="Propose" tone="plain" isInline onSubmit={propose}>
        {CATEGORIES.map((category) => (
          <Field key={category} label={`${category} wanted`} className="w-24">
            <Input name={category} type="number" min={0} required defaultValue={balance.quotas[category]} />
          </Field>
        ))}
        <Field label="Most for a head" className="w-36">
          <Input name="perHead" type="number" min={2} required defaultValue={balance.perHead} />
        </Field>
        <Field label="Most for a modifier" className="w-36">
          <Input name="perModifier" type="number" min={1} required defaultValue={balance.perModifier} />
        </Field>
      </Form>
      <Figures>
        {CATEGORIES.map((category) => (
          <Figure key={category} label={SUBSET_NAMES[category]}>
            {counts[category]} of {balance.quotas[category]}
          </Figure>
        ))}
      </Figures>
      {adjusted === null && CATEGORIES.some((category) => counts[category] < balance.quotas[category]) && (
        <Notice tone="caution">
          The proposal falls short of a quota. Lower the minimum frequency, or allow more for a head or a
          modifier.
        </Notice>
      )}
      <FamilyTable candidates={candidates} proposal={proposal} chosen={chosenTexts} onToggle={toggle} />
      <p role="status" className="text-sm">
        {plural(chosen.length, "compound")} with{" "}
        {plural(new Set(chosen.map(({ head }) => head)).size, "head")} and{" "}
        {plural(new Set(chosen.map(({ modifier }) => modifier)).size, "modifier")}.
      </p>
      <Form submitLabel="Save as a dataset" isInline onSubmit={save}>
        <Field label="Name of the new dataset">
          <Input name="dataset" required />
        </Field>
      </Form>
    </Card>
  );
}
