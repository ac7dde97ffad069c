"use client";

import { type ReactNode, useState } from "react";
import { buttonStyle } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { CopyField } from "@/components/ui/copy-field";
import { Field, Textarea } from "@/components/ui/fields";
import { PersistentForm } from "@/components/ui/persistent-form";
import { writeCsv } from "@/lib/formats/write-csv";

export function PersonalLinksForm({ id, address }: { id: string; address: string }): ReactNode {
  const [links, setLinks] = useState<{ label: string; link: string }[]>([]);
  async function make({ labels = "" }: Record<string, string>, form: HTMLFormElement): Promise<void> {
    const made = await callApi<{ label: string; path: string }[]>("POST", `/api/studies/${id}/links`, {
      labels: labels.split("\n").filter((line) => line.trim()),
    });
    setLinks([...links, ...made.map(({ label, path }) => ({ label, link: address + path }))]);
    form.reset();
  }
  return (
    <>
      <PersistentForm storageKey={`personal links ${id}`} submitLabel="Make links" onSubmit={make}>
        <Field label="People" hint="One name, address or number a line. Only admins see these.">
          <Textarea name="labels" className="min-h-24" required />
        </Field>
      </PersistentForm>
      {links.length > 0 && (
        <a
          download="links.csv"
          href={`data:text/csv;charset=utf-8,${encodeURIComponent(writeCsv(links))}`}
          className={`${buttonStyle()} self-start`}
        >
          Download as CSV
        </a>
      )}
      {links.map(({ label, link }) => (
        <CopyField key={link} label={label} value={link} />
      ))}
    </>
  );
}
