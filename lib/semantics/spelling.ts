import { removeInvisible } from "./invisible-characters";

const HYPHEN = /[-\u2010\u2011\u2013]/;
const HYPHENS = new RegExp(HYPHEN, "g");

/** Composed accents, single spaces, nothing invisible and nothing around. */
export function cleanText(text: string): string {
  return normalizeText(text, true);
}

function normalizeText(text: string, keepBidiControls: boolean): string {
  // Nearly every cell of a large file is clean ASCII already.
  if (!/[^ -~]|^ | $| {2}/.test(text)) return text;
  return removeInvisible(text, { keepBidiControls })
    .normalize("NFC")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** Corpora join words with underscores; nobody spells them that way. A term keeps no direction marks. */
export function cleanTerm(text: string): string {
  return normalizeText(text.replaceAll("_", " "), false);
}

/** Equal for `Wedding cake`, `wedding_cake` and `wedding-cake`. */
export function spellingKey(text: string): string {
  return cleanTerm(text.replace(HYPHENS, " ")).toLowerCase();
}

/** Equal for names that were probably meant to be: `Ann`, `ANN` and `ann.`. */
export function looseKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
}

/** The words of a cleaned term. A hyphen divides only where no space does, so `x-ray machine` has two. */
export function wordsOf(term: string): string[] {
  return term.split(term.includes(" ") ? " " : HYPHEN).filter((word) => word !== "");
}

/**
 * Whether a word could be a part of the compound. Lenient, because parts change shape
 * (`Schule` in `Schulbuch`, `tooth` in `teeth marks`); it is there to catch shifted rows.
 */
export function couldBePartOf(word: string, compound: string): boolean {
  const fold = (text: string): string => spellingKey(text).normalize("NFD").replace(/\p{M}/gu, "");
  const [part, whole] = [fold(word), fold(compound)];
  const stem = part.slice(0, part.length > 3 ? 3 : 2);
  return (
    whole.includes(stem) ||
    whole.split(" ").some((other) => other[0] === part[0] && other.at(-1) === part.at(-1))
  );
}

// Languages whose two-word compounds put the head last, so that word order can stand in for columns.
const HEAD_LAST = new Set("af da de en et fi fy hi hu is ja ko lb nb nl nn no sv tr zh".split(" "));

export function putsHeadLast(language: string): boolean {
  return HEAD_LAST.has(primaryLanguage(language));
}

let lastLocale: { tag: string; language: string } | undefined;

/** Caches the last result, since an import calls this for each row and `Intl.Locale` is slow to construct. */
export function primaryLanguage(tag: string): string {
  if (lastLocale?.tag !== tag) lastLocale = { tag, language: new Intl.Locale(tag).language };
  return lastLocale.language;
}

/** The same for two compounds that are split alike. */
export function splitOf({ modifier, head }: { modifier: string; head: string }): string {
  return cleanTerm(`${modifier} + ${head}`).toLowerCase();
}
