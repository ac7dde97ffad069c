"use client";

import { type ReactNode, useState } from "react";
import { useCompoundWords } from "@/components/compounds/use-compound-words";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { type CompoundWords, WORD_FIELDS } from "@/lib/semantics/correction-history";
import type { Shown } from "@/lib/studies/question-types/question-type";
import { capitalise } from "@/lib/wording";

export function ItemAmendment({
  url,
  fields,
  shown,
}: {
  url: string;
  fields: string[];
  shown: Shown;
}): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  async function amend({ judgements, correctDataset, ...corrected }: Record<string, string>): Promise<void> {
    await callApi("PATCH", url, {
      judgements,
      shown: corrected,
      correctDataset: correctDataset !== undefined,
    });
    setIsOpen(false);
  }
  return (
    <div className="flex flex-col gap-3">
      <Button size="small" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)} className="self-start">
        {isOpen ? "Cancel" : "Amend"}
      </Button>
      {isOpen && (
        <Form submitLabel="Log the amendment" onSubmit={amend}>
          {"compound" in shown && <CompoundFields current={shown as CompoundWords} />}
          {fields
            .filter((field) => !WORD_FIELDS.some((name) => name === field))
            .map((field) => (
              <Field key={field} label={capitalise(field)}>
                <Input name={field} defaultValue={shown[field]} required />
              </Field>
            ))}
          <Field
            label="Its judgements so far"
            hint="Collecting again opens top-up places, within the spending cap."
          >
            <Select name="judgements">
              <option value="keep">Keep them: the meaning was clear</option>
              <option value="recollect">Collect them again</option>
            </Select>
          </Field>
          <Checkbox
            name="correctDataset"
            defaultChecked
            label="Correct the dataset too"
            hint="Golds, runs and exports then use the new words. Clear it to change only what this study shows."
          />
        </Form>
      )}
    </div>
  );
}

function CompoundFields({ current }: { current: CompoundWords }): ReactNode {
  const [words, setWord] = useCompoundWords(current);
  return WORD_FIELDS.map((field) => (
    <Field key={field} label={capitalise(field)}>
      <Input
        name={field}
        value={words[field]}
        onChange={({ target }) => setWord(field, target.value)}
        required
      />
    </Field>
  ));
}
