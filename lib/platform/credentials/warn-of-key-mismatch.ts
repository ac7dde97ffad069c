import { log } from "../log";
import { describeUndecryptable } from "./describe-credentials";
import { listUndecryptableCredentials } from "./stored-credentials";

/** For long-running processes at start-up. They run regardless, since annotators need no credential. */
export async function warnOfKeyMismatch(): Promise<void> {
  const credentials = await listUndecryptableCredentials();
  if (credentials.length > 0) log.warn(describeUndecryptable(credentials));
}
