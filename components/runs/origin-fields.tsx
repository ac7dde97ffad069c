import type { ReactNode } from "react";
import { Field, Select } from "@/components/ui/fields";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";

interface Props {
  origin: DeclaredOrigin | undefined;
  /** Receives only the changed property. */
  onChange: (change: DeclaredOrigin) => void;
}

/** The declaration of whether a run was fitted on ratings, and whether an LLM produced it. */
export function OriginFields({ origin = {}, onChange }: Props): ReactNode {
  return (
    <>
      <Field label="Fitted on human ratings">
        <Select
          value={String(origin.fitted ?? "")}
          onChange={({ target }) => onChange({ fitted: target.value === "true" })}
        >
          {origin.fitted === undefined && <option value="">Not declared</option>}
          <option value="false">No</option>
          <option value="true">Yes</option>
        </Select>
      </Field>
      <Field label="Ratings by an LLM">
        <Select
          value={String(origin.llm ?? false)}
          onChange={({ target }) => onChange({ llm: target.value === "true" })}
        >
          <option value="false">No</option>
          <option value="true">Yes</option>
        </Select>
      </Field>
    </>
  );
}
