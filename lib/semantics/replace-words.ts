import type { CompoundWords } from "./correction-history";
import { cleanTerm, wordsOf } from "./spelling";

/**
 * The words of a compound that is respelt as `compound`. A constituent that was one of its words becomes the word
 * at the same index. If the number of words changes, the constituents stay as they are.
 */
export function deriveConstituents(before: CompoundWords, compound: string): CompoundWords {
  const [oldWords, newWords] = [wordsOf(before.compound), wordsOf(cleanTerm(compound))];
  const derive = (part: string, index: number): string =>
    (oldWords.length === newWords.length ? newWords[index] : undefined) ?? part;
  return {
    compound,
    modifier: derive(before.modifier, oldWords.indexOf(before.modifier)),
    head: derive(before.head, oldWords.lastIndexOf(before.head)),
  };
}

/** The words of a compound whose constituent `term` is respelt as `replacement`, also within the compound's text. */
export function replaceConstituent(before: CompoundWords, term: string, replacement: string): CompoundWords {
  const { modifier, head } = before;
  let { compound } = before;
  if (head === term && compound.endsWith(term)) compound = compound.slice(0, -term.length) + replacement;
  else if (head === term || !compound.startsWith(term)) compound = compound.replace(term, () => replacement);
  if (modifier === term && before.compound.startsWith(term))
    compound = replacement + compound.slice(term.length);
  return {
    compound,
    modifier: modifier === term ? replacement : modifier,
    head: head === term ? replacement : head,
  };
}
