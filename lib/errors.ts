// Every page loads this module, the annotators' too, so it must not import Zod.

export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  "too-many": 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A page's error whose digest starts with this has a message for the user after it. */
export const SHOWN_DIGEST = "shown:";

/** A failure whose message is written for the user. Any other error is a fault of ours. */
export class LabError extends Error {
  override readonly name = "LabError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because errors also arrive from other processes and bundles. */
export function isLabError(error: unknown): error is LabError {
  return error instanceof Error && error.name === "LabError";
}

export function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  // fetch says only "fetch failed", whatever went wrong.
  if (error instanceof TypeError && error.cause instanceof Error) return messageOf(error.cause);
  // fetch quotes a URL with its password, and messages are stored with jobs.
  return (error instanceof Error ? error.message : String(error)).replace(/:\/\/[^\s/@]*:[^\s/]*@/g, "://…@");
}
