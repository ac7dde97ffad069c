/** Where an assignment stands, as admins read it. */
export const STANDINGS = {
  working: "Working",
  dropped: "Dropped out",
  accepted: "Accepted",
  late: "Accepted, without a place",
  excluded: "Left out of the gold",
  screened: "Failed comprehension",
  returned: "Returned",
  withdrawn: "Withdrew",
  erased: "Erased",
} as const;

export type Standing = keyof typeof STANDINGS;

export const PAY_STATES = { due: "To pay", withheld: "Do not pay", paid: "Paid" } as const;

export type Pay = keyof typeof PAY_STATES;

/** Stands for a rater wherever their id must not show. */
export function pseudonymOf(participantId: number, isSimulated: boolean): string {
  return `${isSimulated ? "simulated-" : "P"}${participantId}`;
}
