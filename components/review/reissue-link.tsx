"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { CopyField } from "@/components/ui/copy-field";
import { Form } from "@/components/ui/form";

export function ReissueLink({ url, address }: { url: string; address: string }): ReactNode {
  const [path, setPath] = useState<string | null>(null);
  return path ? (
    <CopyField label="Their private link" value={address + path} />
  ) : (
    <Form
      tone="plain"
      submitLabel="Make a link to send them"
      onSubmit={async () => setPath((await callApi<{ path: string }>("POST", url)).path)}
    />
  );
}
