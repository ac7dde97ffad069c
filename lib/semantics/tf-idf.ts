import type { SparseVector } from "./similarity";

/** Each text as its words' counts times log(texts / texts with that word), so common words weigh little in any language. */
export function tfIdfVectors(texts: string[], language: string): SparseVector[] {
  const segmenter = new Intl.Segmenter(language, { granularity: "word" });
  const textsWith = new Map<string, number>();
  const counts = texts.map((text) => {
    const count = new Map<string, number>();
    for (const { segment, isWordLike } of segmenter.segment(text.toLocaleLowerCase(language))) {
      if (isWordLike) count.set(segment, (count.get(segment) ?? 0) + 1);
    }
    for (const word of count.keys()) textsWith.set(word, (textsWith.get(word) ?? 0) + 1);
    return count;
  });
  return counts.map(
    (count) =>
      new Map(
        [...count].map(([word, times]) => [word, times * Math.log(texts.length / textsWith.get(word)!)]),
      ),
  );
}
