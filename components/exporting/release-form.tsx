import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select, Textarea } from "@/components/ui/fields";
import { PersistentFields } from "@/components/ui/persistent-form";
import { LICENCES } from "@/lib/formats/release/licences";

/** A plain form, so that the browser streams the zip to disk however large it is. */
export function ReleaseForm({ datasetId, author }: { datasetId: string; author: string }): ReactNode {
  return (
    <PersistentFields storageKey={`release ${datasetId}`}>
      <form action={`/api/datasets/${datasetId}/export/release`} className="grid gap-4 sm:grid-cols-2">
        <Field label="Licence" hint="It can cover only what is yours to license.">
          <Select name="licence" required defaultValue="">
            <option value="" disabled>
              Choose one
            </option>
            {Object.entries(LICENCES).map(([id, { title }]) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Authors" hint="Divided by semicolons.">
          <Input name="authors" defaultValue={author} maxLength={300} pattern=".*\S.*" required />
        </Field>
        <Field label="Version">
          <Input
            name="version"
            defaultValue="1.0.0"
            pattern="\d{1,4}\.\d{1,4}\.\d{1,4}"
            title="Such as 1.0.0"
            required
          />
        </Field>
        <Field label="Web address" hint="Where it will be published. Croissant expects one.">
          <Input name="url" type="url" pattern="https?://.+" maxLength={300} />
        </Field>
        <Field
          label="Description"
          hint="Why the dataset was made, and how its compounds were chosen."
          className="sm:col-span-2"
        >
          {/* Even in a script that takes nine bytes a letter, this fits in an address. */}
          <Textarea name="description" maxLength={1200} className="min-h-16" />
        </Field>
        <Button type="submit" tone="primary" className="justify-self-start">
          Download the release
        </Button>
      </form>
    </PersistentFields>
  );
}
