import { LabError } from "@/lib/errors";

export const nothingHere = (): LabError => new LabError("not-found", "There is nothing at this address.");

/** A catch-all segment gives an array, or undefined if it is optional. */
export type RouteParams = Record<string, string | string[] | undefined>;

export function paramReader(params: RouteParams, allowed = /^[\w-]+$/): (name: string) => string {
  return (name) => {
    const value = params[name];
    // Our ids and tokens are plain, and PostgreSQL would fail on a NUL.
    if (typeof value !== "string" || !allowed.test(value)) throw nothingHere();
    return value;
  };
}

export function toSerial(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw nothingHere();
  return Number(text);
}

/** The query's parameters, less the empty ones that a form sends for fields left blank. */
export function queryOf(request: Request): Record<string, string> {
  return Object.fromEntries([...new URL(request.url).searchParams].filter(([, value]) => value !== ""));
}

/** With `?cost=1`, a request that would start jobs only says what they would download and pay for. */
export function asksForCost(request: Request): boolean {
  return "cost" in queryOf(request);
}
