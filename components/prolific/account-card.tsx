import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import type { Account } from "@/lib/recruitment/prolific/connection";
import { TokenForm } from "./setup-forms";

export function AccountCard({ account }: { account: Account | null }): ReactNode {
  if (!account)
    return (
      <Card
        title="Prolific account"
        description="With an API token, the lab creates the study, verifies arrivals, reopens returned places and pays when you click. The token serves all studies, and is never shown again."
      >
        <TokenForm submitLabel="Connect" />
      </Card>
    );
  const removeButton = (
    <ActionButton
      tone="danger"
      method="DELETE"
      url="/api/prolific"
      question="Remove the token for all studies? Published ones keep recruiting on Prolific, but the lab no longer verifies, pauses or pays."
    >
      Remove token
    </ActionButton>
  );
  return (
    <Card title="Prolific account" description={`Connected as ${account.email}.`} actions={removeButton}>
      <details className="text-sm">
        <summary className="mb-1 py-1 text-muted">Replace the token, or read the projects again</summary>
        <TokenForm submitLabel="Connect again" />
      </details>
    </Card>
  );
}
