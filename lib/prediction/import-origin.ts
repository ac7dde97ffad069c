import type { PredictionSet } from "@/lib/formats/bundle";
import { quoted } from "@/lib/wording";
import { convertOrigin, getFit, IMPORTED_METHOD, type Provenance, readProvenance } from "./provenance";

/** The provenance of an imported run: what its release recorded, or else what the user declared. */
export function buildImportProvenance(
  { source, caveat, origin, earlier }: PredictionSet,
  details?: Provenance["details"],
): Provenance {
  const madeBy = earlier?.method === IMPORTED_METHOD ? undefined : earlier?.method;
  const provenance: Provenance = {
    source,
    caveat,
    details,
    madeBy,
    ...convertOrigin(origin),
    ...earlier?.provenance,
  };
  // In older releases, a tuned apt run names its gold only among its details.
  const tuningGold = provenance.details?.["tuned on"];
  return tuningGold === undefined ? provenance : { fittedOn: String(tuningGold), ...provenance };
}

/** The notes of an import on a run's declared origin. `existing` is the stored run with the same label and scores. */
export function listOriginNotes(set: PredictionSet, existing: { provenance: unknown } | null): string[] {
  const { label, origin } = set;
  if (existing) {
    const stored = readProvenance(existing.provenance);
    const { fit = stored.fit, isLlm = stored.isLlm } = convertOrigin(origin);
    return fit === stored.fit && Boolean(isLlm) === Boolean(stored.isLlm)
      ? []
      : [`The run ${quoted(label)} exists and keeps its stored provenance. Edit the run to change it.`];
  }
  return getFit({ method: IMPORTED_METHOD, provenance: buildImportProvenance(set) }) === "unknown"
    ? [
        `It is not declared whether the run ${quoted(label)} was fitted on human ratings. It is evaluated, but stacks and "recommended" read it only once it is declared as not fitted.`,
      ]
    : [];
}
