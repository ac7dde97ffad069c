"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field, Input, Select, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { PersistentForm } from "@/components/ui/persistent-form";
import type { Project } from "@/lib/recruitment/prolific/api";
import type { Listing } from "@/lib/recruitment/prolific/describe-draft";

export function TokenForm({ submitLabel }: { submitLabel: string }): ReactNode {
  return (
    <Form
      isInline
      tone="plain"
      submitLabel={submitLabel}
      onSubmit={async (values, form) => {
        await callApi("PUT", "/api/prolific", values);
        form.reset();
      }}
    >
      <Field label="API token" className="max-w-md flex-1 basis-56">
        <Input name="token" type="password" autoComplete="off" required />
      </Field>
    </Form>
  );
}

interface DraftProps {
  studyId: string;
  projects: Project[];
  listing: Listing;
}

export function DraftForm({ studyId, projects, listing }: DraftProps): ReactNode {
  return (
    <PersistentForm
      storageKey={`Prolific listing ${studyId}`}
      submitLabel="Create the draft"
      onSubmit={async (values) => void (await callApi("POST", `/api/studies/${studyId}/prolific`, values))}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Title that participants see">
          <Input name="title" defaultValue={listing.title} maxLength={255} required />
        </Field>
        <Field label="Project">
          <Select name="projectId">
            {projects.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field label="Description">
        <Textarea name="description" defaultValue={listing.description} required />
      </Field>
    </PersistentForm>
  );
}
