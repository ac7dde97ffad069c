import type { ReactNode } from "react";
import { Field, FileInput, Input, Select, Textarea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Card } from "@/components/ui/layout";
import { isClutter, isPictureName, mayHoldTables, mayHoldVectors } from "@/lib/formats/file-names";
import { IMPORT_LIMITS, MEGABYTE } from "@/lib/formats/limits";

const UPLOAD_MB = IMPORT_LIMITS.uploadBytes / MEGABYTE;

/** Where an import goes. */
export interface Destination {
  dataset: string;
  /** Of an existing dataset, whose name may change before the import. */
  datasetId?: string;
  language?: string;
  head?: "first" | "last";
}

interface Props {
  datasetNames: string[];
  dataset: string;
  onUpload: (body: FormData, destination: Destination) => Promise<void>;
}

export function ImportForm({ datasetNames, dataset, onUpload }: Props): ReactNode {
  async function submit(values: Record<string, string>, form: HTMLFormElement): Promise<void> {
    const chosen = (name: string): File[] => [
      ...((form.elements.namedItem(name) as HTMLInputElement).files ?? []),
    ];
    const pathOf = (file: File): string => file.webkitRelativePath || file.name;
    // A clone of a release also holds code and history, which stay on this computer.
    const inFolder = chosen("folder")
      .filter((file) => !isClutter(pathOf(file).replace(/^[^/]*/, "")))
      .map((file) =>
        mayHoldTables(file.name) || mayHoldVectors(file.name) || isPictureName(file.name)
          ? file
          : new File([], pathOf(file)),
      );
    const pasted = values.pasted!.trim() === "" ? [] : [new File([values.pasted!], "Pasted text")];
    const files = [...chosen("files"), ...inFolder, ...pasted];
    if (files.reduce((total, file) => total + file.size, 0) > IMPORT_LIMITS.uploadBytes)
      throw new Error(`This is over the browser's limit of ${UPLOAD_MB} MB. Use compoundlab import.`);

    const body = new FormData();
    for (const name of ["dataset", "language", "head"]) body.append(name, values[name]!);
    for (const file of files) body.append("file", file, pathOf(file));
    await onUpload(body, {
      dataset: values.dataset!,
      language: values.language || undefined,
      head: (values.head || undefined) as Destination["head"],
    });
  }

  return (
    <Card
      title="From your computer"
      description="Compound lists, raw judgements, mean ratings, predictions, definitions, concreteness norms, pictures or word vectors. You see what was understood before anything is stored."
    >
      <Form submitLabel="Preview" onSubmit={submit}>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field
            label="Files"
            hint={`CSV, TSV, text, xlsx, JSON, JSON Lines, pictures, vectors or zips, up to ${UPLOAD_MB} MB together.`}
          >
            <FileInput name="files" multiple />
          </Field>
          <Field
            label="Or a folder"
            hint="A published set as you downloaded it, or pictures named like pear_tart.jpg."
          >
            <FileInput name="folder" {...{ webkitdirectory: "" }} />
          </Field>
        </div>
        <Field label="Or paste" hint="One compound a line, or cells copied from a spreadsheet.">
          <Textarea
            name="pasted"
            spellCheck={false}
            placeholder={"wedding cake\ncorn dog"}
            className="max-h-64 min-h-20"
          />
        </Field>
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Dataset" hint="A new name, or one to add to.">
            <Input
              name="dataset"
              list="datasets"
              defaultValue={dataset}
              maxLength={100}
              autoComplete="off"
              required
            />
          </Field>
          <Field label="Language" hint="For a new dataset, such as en, de or pt-BR.">
            <Input name="language" placeholder="en" />
          </Field>
          <Field label="The head is" hint="Only where no column says which word it is.">
            <Select name="head">
              <option value="">as usual in the language</option>
              <option value="last">the last word</option>
              <option value="first">the first word</option>
            </Select>
          </Field>
        </div>
        <datalist id="datasets">
          {datasetNames.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Form>
    </Card>
  );
}
