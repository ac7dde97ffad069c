import type { RunInfo } from "./list-runs";

const FIT_TAGS = { fitted: "fitted", unknown: "fit not declared", unfitted: undefined };

/** The short marks that follow a run's status in lists. */
export function listRunTags({ isHidden, fit, isLlm }: RunInfo): string[] {
  return [isHidden && "hidden", FIT_TAGS[fit], isLlm && "LLM"].filter((tag) => typeof tag === "string");
}
