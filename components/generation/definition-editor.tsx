"use client";

import { type ReactNode, useState } from "react";
import { StartButton } from "@/components/jobs/start-button";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { PersistentFields } from "@/components/ui/persistent-form";
import { useUnsavedChanges } from "@/components/ui/use-unsaved-changes";
import type { SourcedDefinition } from "@/lib/generation/store-definitions";

interface Props {
  datasetId: string;
  termId: number;
  language: string;
  definitions: SourcedDefinition[];
  retired: SourcedDefinition[];
}

export function DefinitionEditor({ datasetId, termId, language, definitions, retired }: Props): ReactNode {
  const url = `/api/datasets/${datasetId}/terms/${termId}/definitions`;
  const before = definitions.map(({ text }) => text);
  /** The texts as they were when editing began, so that a change meanwhile is noticed. */
  const [editing, setEditing] = useState<string[] | null>(null);
  const { store } = useUnsavedChanges<string[]>(`${url} editing`, setEditing);
  function changeEditing(texts: string[] | null): void {
    setEditing(texts);
    store(texts);
  }
  const earlier = [...new Set(retired.map(({ text }) => text))].filter((text) => !before.includes(text));
  const putFirst = (text: string): object => ({
    before,
    definitions: [text, ...before.filter((other) => other !== text)],
  });

  async function save(values: Record<string, string>): Promise<void> {
    await callApi("PUT", url, {
      before: editing,
      definitions: Object.values(values).filter((text) => text.trim() !== ""),
    });
  }

  if (editing)
    return (
      <div className="flex flex-1 flex-col gap-2">
        <PersistentFields storageKey={url}>
          {(clear) => {
            const close = (): void => {
              clear();
              changeEditing(null);
            };
            return (
              <>
                <Form
                  submitLabel="Save definitions"
                  size="small"
                  onSubmit={(values) => save(values).then(close)}
                >
                  {[...editing, ""].map((text, index) => (
                    <Field
                      key={index}
                      label={`Definition ${index + 1}`}
                      hint={index === 0 && "This one prompts the picture. Empty one to remove it."}
                    >
                      <Textarea name={`definition-${index}`} lang={language} defaultValue={text} />
                    </Field>
                  ))}
                </Form>
                <Button size="small" className="self-start" onClick={close}>
                  Cancel
                </Button>
              </>
            );
          }}
        </PersistentFields>
      </div>
    );

  const firstButton = (text: string, label: string): ReactNode => (
    <ActionButton url={url} method="PUT" body={putFirst(text)} size="small">
      {label}
    </ActionButton>
  );
  return (
    <div className="flex flex-1 flex-col gap-2">
      {before.length === 0 && <p className="text-sm text-muted">No definition.</p>}
      <ol className="flex list-decimal flex-col gap-1.5 pl-5 text-sm marker:text-muted">
        {before.map((text, index) => (
          <li key={index}>
            <span lang={language}>{text}</span> {index > 0 && firstButton(text, "Put first")}
          </li>
        ))}
      </ol>
      {before.length > 0 && (
        <p className="text-xs text-muted">
          The first prompts the picture. Source:{" "}
          {[...new Set(definitions.map(({ source }) => source))].join("; ")}
        </p>
      )}
      <div className="flex flex-wrap items-start gap-2">
        <Button size="small" onClick={() => changeEditing(before)}>
          Edit
        </Button>
        <StartButton url={url} size="small">
          Write anew
        </StartButton>
      </div>
      {earlier.length > 0 && (
        <details className="text-xs text-muted">
          <summary>Earlier definitions</summary>
          <ul className="mt-2 flex flex-col gap-1.5">
            {earlier.map((text) => (
              <li key={text}>
                <span lang={language}>{text}</span> {firstButton(text, "Restore")}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
