import { z } from "zod";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";

export const IMPORTED_METHOD = "imported";

const provenanceSchema = z.object({
  /** Where imported scores came from. */
  source: z.string().optional(),
  /** The method behind a run that came in a release. */
  madeBy: z.string().optional(),
  /** What a reader of the results should know. The dashboard shows it. */
  caveat: z.string().optional(),
  /** The ratings that the scores were tuned or fitted on, out of fold or not. It implies `fit: "fitted"`. */
  fittedOn: z.string().optional(),
  /** Declared by a user or inherited from a source run. Read it with `getFit`. */
  fit: z.enum(["fitted", "unfitted", "unknown"]).optional(),
  /** The scores are ratings by a large language model. Read it with `isLlmRun`. */
  isLlm: z.boolean().optional(),
  /** A model server failed on some inputs, of this job or of a source run, so results are missing. */
  isPartial: z.boolean().optional(),
  /** The labels of the runs that the method found for itself, which no parameter names. */
  runsRead: z.array(z.string()).optional(),
  /** What a method that chooses its own inputs used and left out, in sentences. */
  account: z.array(z.string()).optional(),
  model: z.string().optional(),
  revision: z.string().optional(),
  device: z.string().optional(),
  /** Settings that the method worked out for itself, and other facts about the run. */
  details: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  /** How it differs from the paper that it follows. */
  departures: z.array(z.string()).optional(),
  /** SHA-256 of everything that the method read. */
  inputHash: z.string().optional(),
});

export type Provenance = z.infer<typeof provenanceSchema>;

export function readProvenance(stored: unknown): Provenance {
  return provenanceSchema.parse(stored ?? {});
}

/** The provenance fields for a user's declaration. An undeclared property yields no field. */
export function convertOrigin({ fitted, llm }: DeclaredOrigin = {}): Pick<Provenance, "fit" | "isLlm"> {
  return {
    ...(fitted !== undefined && { fit: fitted ? "fitted" : "unfitted" }),
    ...(llm !== undefined && { isLlm: llm }),
  };
}

export type Fit = NonNullable<Provenance["fit"]>;

interface RunOrigin {
  method: string;
  provenance: Provenance;
}

/** The method that computed the scores, here or in the lab whose release brought them. */
export function getOriginalMethod({ method, provenance }: RunOrigin): string {
  return provenance.madeBy ?? method;
}

/** Whether human ratings shaped the scores. For an import that is unknown until a user declares it. */
export function getFit(run: RunOrigin): Fit {
  if (run.provenance.fittedOn !== undefined) return "fitted";
  return run.provenance.fit ?? (getOriginalMethod(run) === IMPORTED_METHOD ? "unknown" : "unfitted");
}

/** Names the ratings that a fitted run was fitted on. */
export function getFittedOn(run: RunOrigin): string | undefined {
  return getFit(run) === "fitted" ? (run.provenance.fittedOn ?? "its authors' ratings") : undefined;
}

/** The models that run in-process are too small to count. */
export function isLlmRun(run: RunOrigin): boolean {
  const { isLlm, device } = run.provenance;
  return isLlm ?? (getOriginalMethod(run) === "llm-rating" && device === "remote");
}

/** The footnote of a run in results. It names no server, since dashboards are shared. */
export function describeCaveat(run: RunOrigin): string | null {
  const { caveat, isPartial } = run.provenance;
  const sentences = [
    isPartial && "Partial: a model server failed on some inputs, so scores are missing or incomplete.",
    caveat ??
      (getFit(run) === "fitted" && "It was fitted on human ratings, so its correlations may be in-sample."),
  ];
  return sentences.filter(Boolean).join(" ") || null;
}
