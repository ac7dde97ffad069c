"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field, Input, Textarea } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { PersistentForm } from "@/components/ui/persistent-form";
import type { Dataset } from "@/lib/datasets/find-dataset";

export function DatasetForm({ id, name, credits }: Pick<Dataset, "id" | "name" | "credits">): ReactNode {
  const [isSaved, setIsSaved] = useState(false);
  async function save(values: Record<string, string>): Promise<void> {
    setIsSaved(false);
    const lines = values.credits!.split("\n").filter((line) => line.trim() !== "");
    await callApi("PATCH", `/api/datasets/${id}`, { name: values.name, credits: lines });
    setIsSaved(true);
  }
  return (
    <PersistentForm storageKey={`dataset ${id}`} submitLabel="Save" tone="plain" onSubmit={save}>
      <Field
        label="Name"
        hint="Commands and scripts that use the old name need the new one."
        className="max-w-md"
      >
        <Input name="name" defaultValue={name} maxLength={100} required />
      </Field>
      <Field
        label="Credits"
        hint="One a line: whose ratings, norms, pictures or predictions you imported, and on what terms."
      >
        <Textarea name="credits" defaultValue={credits.join("\n")} className="min-h-16" />
      </Field>
      {isSaved && <Notice tone="accent">Saved.</Notice>}
    </PersistentForm>
  );
}
