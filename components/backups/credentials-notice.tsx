import Link from "next/link";
import type { ReactNode } from "react";
import { TokenForm } from "@/components/prolific/setup-forms";
import { ActionButton } from "@/components/ui/action-button";
import { Notice } from "@/components/ui/notice";
import { ORIGINAL_KEY_ADVICE } from "@/lib/platform/credentials/describe-credentials";
import { listUndecryptableCredentials } from "@/lib/platform/credentials/stored-credentials";
import { quoted } from "@/lib/wording";

/** For admins: what to enter again after a restore without the encryption key. */
export async function CredentialsNotice(): Promise<ReactNode> {
  const credentials = await listUndecryptableCredentials();
  if (credentials.length === 0) return null;
  return (
    <section aria-label="Credentials to enter again">
      <Notice tone="caution">
        <p>
          <strong className="font-semibold">Enter these credentials again.</strong> They were encrypted with a
          key that this machine does not have. Alternatively, {ORIGINAL_KEY_ADVICE}.
        </p>
        <ul className="mt-2 list-disc space-y-2 pl-5">
          {credentials.map(({ kind, id }) => (
            <li key={`${kind} ${id}`}>
              {kind === "server-key" ? (
                <>
                  The key of the server {quoted(id)}, on the{" "}
                  <Link href="/models" prefetch={false} className="underline">
                    Models page
                  </Link>
                  .
                </>
              ) : (
                <ProlificTokenEntry />
              )}
            </li>
          ))}
        </ul>
      </Notice>
    </section>
  );
}

function ProlificTokenEntry(): ReactNode {
  return (
    <>
      The Prolific API token. Without it, arrivals are not verified and nobody can be paid from here.
      <div className="mt-1 flex flex-wrap items-end gap-2">
        <div className="max-w-lg flex-1 basis-80">
          <TokenForm submitLabel="Save token" />
        </div>
        <ActionButton
          tone="danger"
          method="DELETE"
          url="/api/prolific"
          question="Remove the stored Prolific token for all studies?"
        >
          Remove token
        </ActionButton>
      </div>
    </>
  );
}
