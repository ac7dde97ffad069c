import { quoted } from "@/lib/wording";
import type { UndecryptableCredential } from "./stored-credentials";

type CredentialName = Pick<UndecryptableCredential, "kind" | "id">;

export const ORIGINAL_KEY_ADVICE =
  "set COMPOUNDLAB_ENCRYPTION_KEY on every machine to the original key (by default the content of encryption.key in the original machine's COMPOUNDLAB_HOME)";

function describeCredential({ kind, id }: CredentialName): string {
  return kind === "prolific-token" ? "the Prolific API token" : `the key of the server ${quoted(id)}`;
}

/** Names the credentials that cannot be decrypted, and both remedies. */
export function describeUndecryptable(credentials: CredentialName[]): string {
  const names = new Intl.ListFormat("en-GB").format(credentials.map(describeCredential));
  return `This machine's encryption key cannot decrypt ${names}. Enter ${credentials.length === 1 ? "it" : "them"} again, or ${ORIGINAL_KEY_ADVICE}.`;
}
