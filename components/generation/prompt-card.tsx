"use client";

import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Field, Textarea } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { PersistentForm } from "@/components/ui/persistent-form";
import { PROMPT_NAMES, type PromptName, PROMPTS } from "@/lib/generation/prompts";
import type { TemplateVersion } from "@/lib/generation/templates";

const describeVersion = ({ version, author }: TemplateVersion): string =>
  author === null ? "built in" : `version ${version}, by ${author}`;

export function PromptCard({
  datasetId,
  templates,
}: {
  datasetId: string;
  templates: Record<PromptName, TemplateVersion[]>;
}): ReactNode {
  const url = `/api/datasets/${datasetId}/prompts`;
  return (
    <Card
      title="Prompts"
      description="They belong to this dataset. Saving makes a new version, and what was painted, scored or rated with the old one goes out of date. Definitions stay."
    >
      {PROMPT_NAMES.map((name) => {
        const [current, ...earlier] = templates[name];
        const { title, placeholders } = PROMPTS[name];
        return (
          <details key={name}>
            <summary className="text-sm">
              <span className="font-medium">{title}</span>{" "}
              <span className="text-muted">{describeVersion(current!)}</span>
            </summary>
            <div className="mt-3 flex flex-col gap-3">
              <PersistentForm
                storageKey={`${url} ${name}`}
                key={current!.version}
                submitLabel="Save"
                tone="plain"
                onSubmit={async ({ text }) => void (await callApi("POST", url, { name, text }))}
              >
                <Field
                  label={`${title} prompt`}
                  hint={`It can use ${[...placeholders, "language"].map((word) => `{${word}}`).join(", ")}.`}
                >
                  <Textarea name="text" defaultValue={current!.text} required />
                </Field>
              </PersistentForm>
              {earlier.map((template) => (
                <div
                  key={template.version}
                  className="flex items-start justify-between gap-3 border-t border-line pt-3 text-xs"
                >
                  <p className="min-w-0 whitespace-pre-line">
                    <span className="block text-muted">{describeVersion(template)}</span>
                    {template.text}
                  </p>
                  <ActionButton url={url} body={{ name, text: template.text }} size="small">
                    Restore
                  </ActionButton>
                </div>
              ))}
            </div>
          </details>
        );
      })}
    </Card>
  );
}
