import { useState } from "react";
import type { CompoundWords, WordField } from "@/lib/semantics/correction-history";
import { deriveConstituents } from "@/lib/semantics/replace-words";

/** Form state for a compound's words. A constituent follows the compound's text until the user edits it. */
export function useCompoundWords(
  current: CompoundWords,
): [CompoundWords, (field: WordField, text: string) => void] {
  const [edits, setEdits] = useState<Partial<CompoundWords>>({});
  return [
    { ...deriveConstituents(current, edits.compound ?? current.compound), ...edits },
    (field, text) => setEdits({ ...edits, [field]: text }),
  ];
}
