"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/ui/call-api";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { ListedCompound } from "@/lib/datasets/list-compounds";
import { WORD_FIELDS, type WordField } from "@/lib/semantics/correction-history";
import { CATEGORIES, SUBSET_NAMES } from "@/lib/semantics/vocabulary";
import { capitalise } from "@/lib/wording";
import { useCompoundWords } from "./use-compound-words";

type Current = Pick<ListedCompound, WordField | "category" | "frequency" | "example">;

export function CorrectionForm({ url, current }: { url: string; current: Current }): ReactNode {
  const [words, setWord] = useCompoundWords(current);
  async function correct(values: Record<string, string>): Promise<void> {
    await callApi("PATCH", url, {
      ...values,
      category: values.category || null,
      frequency: values.frequency ? Number(values.frequency) : null,
      isSameMeaning: "isSameMeaning" in values,
    });
  }
  return (
    <Form submitLabel="Save the correction" onSubmit={correct}>
      <div className="grid gap-4 sm:grid-cols-3">
        {WORD_FIELDS.map((name) => (
          <Field key={name} label={capitalise(name)}>
            <Input
              name={name}
              value={words[name]}
              onChange={({ target }) => setWord(name, target.value)}
              required
            />
          </Field>
        ))}
        <Field label="Category">
          <Select name="category" defaultValue={current.category ?? ""}>
            <option value="">From concreteness</option>
            {CATEGORIES.map((category) => (
              <option key={category} value={category}>
                {SUBSET_NAMES[category]}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Frequency">
          <Input name="frequency" type="number" min={0} step="any" defaultValue={current.frequency ?? ""} />
        </Field>
        <Field label="Example sentence">
          <Input name="example" defaultValue={current.example ?? ""} />
        </Field>
      </div>
      {WORD_FIELDS.some((name) => words[name] !== current[name]) && (
        <Checkbox
          name="isSameMeaning"
          label="The new words mean the same, so ratings and predictions stay with them"
          hint="So do definitions, images and norms: a word that the dataset has already is merged with the old one. A running study goes on showing the old words until you amend its item."
        />
      )}
    </Form>
  );
}
