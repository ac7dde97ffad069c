"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { CopyField } from "@/components/ui/copy-field";
import { Field, Select } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { ROLES } from "@/lib/accounts/permissions";

export function InvitationForm({ address }: { address: string }): ReactNode {
  const [path, setPath] = useState<string | null>(null);
  return (
    <>
      <Form
        isInline
        submitLabel="Make a link"
        onSubmit={async (values) =>
          setPath((await callApi<{ path: string }>("POST", "/api/team/invitations", values)).path)
        }
      >
        <Field label="Role">
          <Select name="role">
            {ROLES.map((role) => (
              <option key={role}>{role}</option>
            ))}
          </Select>
        </Field>
      </Form>
      {path && <CopyField label="Invitation link, shown only now" value={address + path} />}
    </>
  );
}
