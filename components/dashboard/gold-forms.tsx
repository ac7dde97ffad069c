"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { PoolableStudy } from "@/lib/evaluation/define-gold";
import type { GoldInfo } from "@/lib/evaluation/find-gold";
import type { Scoring } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";

function readRaters(text: string): number[] {
  return (text.match(/[^\s,;]+/g) ?? []).map((pseudonym) => {
    const number = /^(?:P|simulated-)?(\d{1,9})$/i.exec(pseudonym)?.[1];
    if (!number) throw new Error(`${quoted(pseudonym)} is not a rater's pseudonym, such as P12.`);
    return Number(number);
  });
}

const SCORING_HINTS: Record<Scoring, string> = {
  mean: "Every rating counts alike.",
  adjusted: "Allows for each rater's bias, scale and noise, and gives intervals.",
  assisted: "For norms only: no method can be evaluated or fitted on it.",
};

interface Props {
  datasetId: string;
  gold: GoldInfo;
}

export function GoldRuleForm({
  datasetId,
  gold,
  studies,
  runs,
}: {
  datasetId: string;
  gold: GoldInfo | null;
  studies: PoolableStudy[];
  runs: string[];
}): ReactNode {
  const [scoring, setScoring] = useState<Scoring>("mean");
  async function define(
    { name, raters, leastRho }: Record<string, string>,
    form: HTMLFormElement,
  ): Promise<string> {
    const priorRuns = new FormData(form).getAll("prior");
    if (scoring === "assisted" && priorRuns.length === 0)
      throw new Error("Choose at least one run for the prior.");
    const { id } = await callApi<{ id: string }>("POST", `/api/datasets/${datasetId}/golds`, {
      ...{ name, priorRuns, adjusted: scoring !== "mean" },
      studyIds: new FormData(form).getAll("study"),
      leftOut: readRaters(raters!),
      leastRho: leastRho === "" ? null : Number(leastRho),
    });
    return `?panel=golds&gold=${id}${gold ? `&beside=${gold.id}` : ""}`;
  }
  return (
    <Form key={gold?.id} submitLabel="Make this gold" onSubmit={define}>
      <fieldset className="min-w-0">
        <legend className="text-sm font-medium">Studies to pool</legend>
        {studies.map(({ id, name, isSimulated }) => (
          <Checkbox
            key={id}
            name="study"
            value={id}
            label={name}
            hint={isSimulated ? "Simulated raters" : undefined}
            defaultChecked={gold?.studyIds.includes(id)}
          />
        ))}
      </fieldset>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" maxLength={100} required />
        </Field>
        <Field label="Leave out these raters" hint="Pseudonyms from the Ratings panel, such as P12, P40.">
          <Input name="raters" />
        </Field>
        <Field
          label="Leave out raters with ρ below"
          hint="With the mean of the others, over 10 ratings or more."
        >
          <Input name="leastRho" type="number" min={-1} max={1} step="any" />
        </Field>
        <Field label="Scores" hint={SCORING_HINTS[scoring]}>
          <Select value={scoring} onChange={({ target }) => setScoring(target.value as Scoring)}>
            <option value="mean">Plain mean</option>
            <option value="adjusted">Adjusted for raters</option>
            {runs.length > 0 && <option value="assisted">Adjusted and model-assisted</option>}
          </Select>
        </Field>
      </div>
      {scoring === "assisted" && (
        <fieldset className="grid min-w-0 gap-x-4 sm:grid-cols-3">
          <legend className="text-sm font-medium">Runs whose predictions are the prior</legend>
          {runs.map((label) => (
            <Checkbox key={label} name="prior" value={label} label={label} />
          ))}
        </fieldset>
      )}
    </Form>
  );
}

export function FreezeForm({ datasetId, gold }: Props): ReactNode {
  async function freeze(values: Record<string, string>): Promise<string> {
    const { id } = await callApi<{ id: string }>(
      "POST",
      `/api/datasets/${datasetId}/golds/${gold.id}/freeze`,
      values,
    );
    return `?panel=golds&gold=${id}&beside=${gold.id}`;
  }
  return (
    <Form isInline tone="plain" submitLabel="Freeze" onSubmit={freeze}>
      <Field label={`Freeze “${gold.name}” as`}>
        <Input name="name" maxLength={100} required />
      </Field>
    </Form>
  );
}
