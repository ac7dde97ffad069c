"use client";

import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button";
import { Field, Input } from "./fields";

export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string | null>(null);
  function copy(): void {
    // Browsers have no clipboard on plain HTTP, where the selection at least leaves one key to press.
    input.current?.select();
    void navigator.clipboard?.writeText(value).then(() => setCopied(value));
  }
  return (
    <div className="flex items-end gap-2">
      <Field label={label} className="flex-1">
        <Input ref={input} readOnly value={value} className="font-mono" />
      </Field>
      <Button onClick={copy}>{copied === value ? "Copied" : "Copy"}</Button>
    </div>
  );
}
