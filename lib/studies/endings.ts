/** Each way that a visit can end, as admins read it. Each has its own page and its own code. */
export const ENDINGS = {
  done: "Finished",
  declined: "Did not consent",
  full: "Study full",
  busy: "No place free yet",
  closed: "Study closed",
  already: "Already took part",
  screened: "Failed the comprehension check",
  withdrawn: "Withdrew",
  expired: "Ran out of time",
  unrecognised: "Came without a valid id",
} as const;

export type Ending = keyof typeof ENDINGS;
export type Codes = Record<Ending, string>;
