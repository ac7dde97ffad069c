"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Checkbox } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Remark } from "@/lib/datasets/remarks";
import { capitalise, plural } from "@/lib/wording";

const nameOf = ({ assignmentId, position, kind }: Remark): string => `${assignmentId} ${position} ${kind}`;

export function RemarkReview({ url, remarks }: { url: string; remarks: Remark[] }): ReactNode {
  const [included, setIncluded] = useState<number | null>(null);
  async function save(ticked: Record<string, string>): Promise<void> {
    const decisions = remarks.map((remark) => {
      const { assignmentId, position, kind } = remark;
      return { assignmentId, position, kind, isShared: nameOf(remark) in ticked };
    });
    await callApi("PUT", url, { decisions });
    setIncluded(Object.keys(ticked).length);
  }
  return (
    <Form submitLabel="Include the ticked ones" onSubmit={save}>
      <div className="flex flex-col gap-1" onChange={() => setIncluded(null)}>
        {remarks.map((remark) => (
          <Checkbox
            key={nameOf(remark)}
            name={nameOf(remark)}
            defaultChecked={remark.isShared}
            label={remark.text}
            hint={`${capitalise(remark.kind)} on “${remark.item}” by ${remark.rater} in “${remark.study}”`}
          />
        ))}
      </div>
      {included !== null && (
        <Notice tone="accent">Exports now include {plural(included, "text")} from this page.</Notice>
      )}
    </Form>
  );
}
