import { isLabError } from "@/lib/errors";
import type { Transaction } from "@/lib/platform/database";
import type { ModelUse } from "./cost";

/** One row of a plan: a generating step or a prediction. */
export interface PlanRow {
  name: string;
  title: string;
  isPrediction: boolean;
  state: "to-do" | "up-to-date" | "unavailable" | "skipped";
  /** What there is to do, or why it cannot be done. */
  note: string;
  /** How many tasks there are to do, such as pictures. A prediction counts as one. */
  count: number;
}

export interface PlanItem extends PlanRow {
  uses: ModelUse[];
  /** Set for a step that has something to do. It gets the jobs of the steps before it, by name. */
  addJob?: (tx: Transaction, jobIds: ReadonlyMap<string, string>) => Promise<string>;
}

export type Verdict = Omit<PlanItem, "name" | "title" | "isPrediction">;

export function nothingToDo(state: PlanRow["state"], note = ""): Verdict {
  return { state, note, count: 0, uses: [] };
}

/** One model that cannot be had leaves the rest of the plan standing. */
export async function unlessRefused<Decision>(decide: () => Promise<Decision>): Promise<Decision | Verdict> {
  try {
    return await decide();
  } catch (error) {
    if (isLabError(error)) return nothingToDo("unavailable", error.message);
    throw error;
  }
}

export function jobsOf(names: string[], jobIds: ReadonlyMap<string, string>): string[] {
  return names.flatMap((name) => jobIds.get(name) ?? []);
}
