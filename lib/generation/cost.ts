import { z } from "zod";
import { LabError } from "@/lib/errors";
import { describeOption } from "@/lib/option-names";
import { parseInput } from "@/lib/parse-input";
import { plural } from "@/lib/wording";
import type { UsableModel } from "./check-model";

export const allowPaidSchema = z.boolean().default(false).describe("Agrees to calls to paid servers.");

export function readConsent(request: unknown): boolean {
  return parseInput(z.object({ allowPaid: allowPaidSchema }), request).allowPaid;
}

/** What someone should know before work starts. */
export interface Cost {
  downloads: { model: string; bytes: number }[];
  /** Results that are already cached make it fewer, and retries more. */
  paidCalls: { server: string; calls: number }[];
  doubts: string[];
}

export interface ModelUse extends UsableModel {
  calls: number;
}

export function costOf(uses: ModelUse[]): Cost {
  const paid = new Map<string, number>();
  for (const { server, calls } of uses)
    if (server?.isPaid && calls > 0) paid.set(server.name, (paid.get(server.name) ?? 0) + calls);
  const downloads = new Map(uses.filter(({ bytes }) => bytes > 0).map(({ model, bytes }) => [model, bytes]));
  return {
    downloads: [...downloads].map(([model, bytes]) => ({ model, bytes })),
    paidCalls: [...paid].map(([server, calls]) => ({ server, calls })),
    doubts: [...new Set(uses.flatMap(({ doubt }) => doubt ?? []))],
  };
}

export function describeCost({ downloads, paidCalls, doubts }: Cost): string[] {
  return [
    ...downloads.map(
      ({ model, bytes }) => `Downloads ${model} (${Math.ceil(bytes / 1e6).toLocaleString("en")} MB).`,
    ),
    ...paidCalls.map(
      ({ server, calls }) => `Makes about ${plural(calls, "paid call")} to the server "${server}".`,
    ),
    ...doubts,
  ];
}

export function requireConsent({ paidCalls }: Cost, allowPaid: boolean): void {
  if (paidCalls.length === 0 || allowPaid) return;
  const calls = describeCost({ paidCalls, downloads: [], doubts: [] }).join(" ");
  throw new LabError(
    "conflict",
    `Nothing was started. ${calls} Agree to that first (${describeOption("allowPaid")}).`,
  );
}
