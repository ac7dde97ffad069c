"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";
import { OriginFields } from "./origin-fields";

interface Props {
  url: string;
  label: string;
  /** Set for an imported run, whose provenance can be edited. */
  origin?: DeclaredOrigin;
}

/** A button that opens the form for a run's label and declared provenance, on a row of its own. */
export function RunEditor({ url, label, origin }: Props): ReactNode {
  // Null while the form is closed.
  const [changes, setChanges] = useState<DeclaredOrigin | null>(null);
  async function saveRun(values: Record<string, string>): Promise<void> {
    await callApi("PATCH", url, { label: values.label, ...changes });
    setChanges(null);
  }
  return (
    <>
      <Button size="small" aria-expanded={changes !== null} onClick={() => setChanges(changes ? null : {})}>
        {origin ? "Edit" : "Rename"}
      </Button>
      {changes && (
        <div className="order-last w-full rounded-lg border border-line p-3">
          <Form submitLabel="Save" isInline onSubmit={saveRun}>
            <Field label="New label">
              <Input name="label" defaultValue={label} maxLength={100} required autoFocus />
            </Field>
            {origin && (
              <OriginFields
                origin={{ ...origin, ...changes }}
                onChange={(change) => setChanges({ ...changes, ...change })}
              />
            )}
          </Form>
        </div>
      )}
    </>
  );
}
