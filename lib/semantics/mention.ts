const spaced = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim()} `;

/** Whether a definition uses the word, or its plural in -s or -es, outside the compound itself. */
export function mentions(definition: string, word: string, compound: string): boolean {
  const rest = spaced(definition).replaceAll(spaced(compound).trimEnd(), " ");
  return ["", "s", "es"].some((ending) => rest.includes(spaced(word + ending)));
}
