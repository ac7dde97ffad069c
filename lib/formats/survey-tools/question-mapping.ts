import type { Question } from "./question-headers";

/** Parses the value of a column mapping such as `pear tart: pear`. Returns null for the name of a field. */
export function parseQuestionMapping(text: string): Question | null {
  const separatorIndex = text.lastIndexOf(":");
  const [compound, target] = [text.slice(0, separatorIndex).trim(), text.slice(separatorIndex + 1).trim()];
  return separatorIndex > 0 && compound !== "" && target !== "" ? { compound, target } : null;
}

export function formatQuestionMapping({ compound, target }: Question): string {
  return `${compound}: ${target}`;
}
