import type { ListedCompound } from "@/lib/datasets/list-compounds";
import { sha256 } from "@/lib/platform/tokens";
import type { Method } from "./method";

export function hashCompounds(compounds: ListedCompound[]): string {
  return sha256(
    JSON.stringify(compounds.map(({ id, compound, modifier, head }) => [id, compound, modifier, head])),
  );
}

export function hashInputs(compoundsHash: string, method: Method, inputs: unknown): string {
  return sha256(JSON.stringify([compoundsHash, method.getHashedInputs?.(inputs) ?? inputs]));
}
