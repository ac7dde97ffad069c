import { z } from "zod";
import { LabError } from "@/lib/errors";
import { formatMoney } from "@/lib/studies/plan";

/** What a click would spend, to be shown before it. */
export interface Quote {
  summary: string;
  /** In pence or cents, with Prolific's fees and VAT. */
  total: number;
  currency: string;
  /** Names a bonus. */
  id?: string;
}

/** The total that the admin saw. */
export const agreedSchema = z.object({ total: z.int() });

export function refuseChangedTotal(agreed: number, { total, currency }: Omit<Quote, "summary">): void {
  if (agreed === total) return;
  const [before, now] = [agreed, total].map((amount) => formatMoney(amount, currency));
  throw new LabError("conflict", `The amount has changed from ${before} to ${now}, so nothing was spent.`);
}
