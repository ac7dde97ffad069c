"use client";

import { type ReactNode, useId, useRef, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/fields";
import type { MemberShare } from "@/lib/accounts/manage-team";
import { plural } from "@/lib/wording";

interface Props {
  id: string;
  name: string;
  shares: MemberShare[];
}

export function RemoveMemberButton({ id, name, shares }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [revokeShares, setRevokeShares] = useState(true);
  const question = `Remove ${name} from this lab?`;
  const request = {
    method: "DELETE",
    url: `/api/team/members/${id}?revokeShares=${revokeShares}`,
    tone: "danger",
  } as const;

  if (shares.length === 0)
    return (
      <ActionButton {...request} size="small" question={question}>
        Remove
      </ActionButton>
    );
  return (
    <div className="inline-flex">
      <Button size="small" tone="danger" onClick={() => dialog.current?.showModal()}>
        Remove
      </Button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        className="m-auto w-md max-w-[calc(100vw-2rem)] space-y-3 rounded-xl border border-line bg-surface p-5 text-left whitespace-normal text-ink backdrop:bg-black/50"
      >
        <h2 id={titleId} className="text-base font-semibold">
          {question}
        </h2>
        <Checkbox
          label={`Also revoke ${plural(shares.length, "share link")} that they created`}
          hint="A link that is not revoked keeps showing its dashboard to anyone who has it."
          checked={revokeShares}
          onChange={({ target }) => setRevokeShares(target.checked)}
        />
        <ul className="list-disc space-y-0.5 pl-12 wrap-anywhere">
          {shares.map((share) => (
            <li key={share.id}>
              {share.note} <span className="text-muted">· {share.datasetName}</span>
            </li>
          ))}
        </ul>
        <div className="flex items-start justify-end gap-2">
          <Button onClick={() => dialog.current?.close()}>Cancel</Button>
          <ActionButton {...request}>Remove member</ActionButton>
        </div>
      </dialog>
    </div>
  );
}
