// Reads which compound and word a survey column is about from its header.
import { groupBy } from "@/lib/group-by";
import { cleanText, couldBePartOf, spellingKey, wordsOf } from "@/lib/semantics/spelling";
import type { Catalogue } from "../catalogue";
import { namesAttentionCheck, namesOtherMeasure, namesPractice, namesPracticeItem } from "./non-items";

/** `target` is a word of the compound, or `modifier`, `head` or `phrase`. */
export interface Question {
  compound: string;
  target: string;
}

/** `check` is an attention check or a practice question. Null is any other column. */
export type HeaderMeaning = Question | "check" | null;

interface Header {
  /** Without numbering and scale labels. */
  text: string;
  words: string[];
  /** `words` in lower case. */
  keys: string[];
  quotations: string[];
  /** The row label of a grid question: `… [pear]`, `… - pear` or `…: pear`. */
  suffix: string;
}

const MAX_HEADER_LENGTH = 2000;
const MAX_COMPOUND_WORDS = 3;
const MAX_WORD_LENGTH = 60;
const MIN_PART_LENGTH = 3;
export const ROLE = /^(modifier|mod|head|phrase|whole)$/i;
const SCALE_LABELS = /\([^()]*\d ?(?:[=:–-]|to\b|bis\b)[^()]*\)|\[[^[\]]*\d ?=[^[\]]*\]/g;
const NUMBERING = /^(answer\.|(q?\d+(\.\d+)*[a-z]?[.):]|q\d+( -)?) |q\d+_(?=\p{L}))/iu;
const QUOTATION = /["“”„«»]([^"“”„«»]+)["“”«»]|(?<!\p{L})['‘‚]([^'‘’]+)['’‘](?!\p{L})|\*+([^*]+)\*/gu;
const SUFFIX = /\[([^[\]]+)\]$|\(([^()]+)\)$|(?: [-–—] |: |\? )([^ :?]+)$/;
const QUESTION_CODE = /^(q|qid|sq|v|item)?\d+$/i;
const ASKS_ABOUT_MEANING =
  /literal|transparen|composition|predict|wörtlich|as a whole|whole (phrase|compound|expression)/i;
const NAMES_RELATEDNESS = /related|literal|transparen|composition|contribut|depend|wörtlich/i;

const splitWords = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function parseHeader(source: string): Header {
  // Headers are often put in capitals, and the compounds are not spelt that way.
  const cased = source === source.toUpperCase() ? source.toLowerCase() : source;
  const text = cleanText(
    cased
      .slice(0, MAX_HEADER_LENGTH)
      .replace(/<\/?(b|i|u|em|strong)>/g, '"')
      .replace(/<[^<>]*>/g, " ")
      .replace(SCALE_LABELS, " "),
  ).replace(NUMBERING, "");
  const words = splitWords(text);
  const pickGroup = (match: RegExpMatchArray | null): string =>
    cleanText(
      match
        ?.slice(1)
        .find(Boolean)
        ?.replace(/^\P{L}+|[^\p{L}\p{M}\p{N}]+$/gu, "") ?? "",
    );
  return {
    text,
    words,
    keys: words.map((word) => word.toLowerCase()),
    quotations: [...text.matchAll(QUOTATION)].map(pickGroup),
    suffix: pickGroup(SUFFIX.exec(text)),
  };
}

/** Whether `word` is one of the words of `compound`, or the start or end of a closed compound. */
function isPartOf(word: string, compound: string): boolean {
  const [part, whole] = [spellingKey(word), spellingKey(compound)];
  if (part === whole || part === "") return false;
  if (whole.includes(" ")) return whole.startsWith(`${part} `) || whole.endsWith(` ${part}`);
  return part.length >= MIN_PART_LENGTH && (whole.startsWith(part) || whole.endsWith(part));
}

/** The header's words outside every occurrence of `compoundKeys`. */
function listOtherWords({ words, keys }: Header, compoundKeys: string[]): string[] {
  const others: string[] = [];
  for (let index = 0; index < keys.length; index++) {
    if (compoundKeys.every((key, offset) => keys[index + offset] === key)) index += compoundKeys.length - 1;
    else others.push(words[index]!);
  }
  return others;
}

/**
 * Finds compounds in unquoted questions, in any language. A pair of adjacent words is a compound if one header
 * repeats only its first word and another only its second; a single word, if two headers name only its start and its end.
 */
function inferCompoundKeys(headers: Header[]): string[] {
  const [withFirstPart, withLastPart] = [new Set<string>(), new Set<string>()];
  function addEvidence(compound: string, hasFirst: boolean, hasLast: boolean): void {
    if (hasFirst !== hasLast) (hasFirst ? withFirstPart : withLastPart).add(compound);
  }
  for (const { keys } of headers) {
    const pairs = keys.slice(1).map((key, index) => `${keys[index]} ${key}`);
    const occurrences = groupBy([...keys, ...pairs], (text) => text);
    const countOccurrences = (text: string): number => occurrences.get(text)?.length ?? 0;
    for (const pair of pairs.filter((pair) => !/\d/.test(pair))) {
      const [hasFirst, hasLast] = pair
        .split(" ")
        .map((key) => countOccurrences(key) > countOccurrences(pair));
      addEvidence(pair, hasFirst!, hasLast!);
    }
    for (const key of keys.filter(({ length }) => length <= MAX_WORD_LENGTH)) {
      const lengths = Array.from(key, (_, length) => length).slice(MIN_PART_LENGTH);
      addEvidence(
        key,
        lengths.some((length) => occurrences.has(key.slice(0, length))),
        lengths.some((length) => occurrences.has(key.slice(-length))),
      );
    }
  }
  return [...withFirstPart].filter((compound) => withLastPart.has(compound));
}

/** Reads `pear_tart_head`, `pear tart [pear]`, `cupcake: cup` and `Please rate: x-ray machine [x-ray]`. */
function readShortHeader({ words, text, suffix }: Header): Question | null {
  // Qualtrics appends `_1` to the name of a slider.
  const named = words.length === 4 && words[3] === "1" ? words.slice(0, 3) : words;
  const [compound, target] =
    named.length <= 3
      ? [named.slice(0, -1).join(" "), named.at(-1) ?? ""]
      : [
          text
            .slice(0, text.lastIndexOf(suffix))
            .replace(/[ :[(–—-]{1,3}$/, "")
            .split(/[:.?] | [-–—] /)
            .at(-1)!,
          suffix,
        ];
  const parts = wordsOf(compound);
  if (
    parts.length > 2 ||
    [...parts, target].some((word) => QUESTION_CODE.test(word)) ||
    /["“”„«»?]/.test(compound)
  )
    return null;
  return isPartOf(target, compound) || (parts.length === 2 && ROLE.test(target))
    ? { compound, target }
    : null;
}

/** What `header` asks about `compound`, which it contains. */
function findTarget(header: Header, compound: string, catalogue: Catalogue): string | null {
  const known = catalogue.find(compound);
  const isPart = (word: string): boolean =>
    known
      ? [known.modifier, known.head].some((part) => spellingKey(part) === spellingKey(word))
      : isPartOf(word, compound);
  if (isPart(header.suffix) || ROLE.test(header.suffix)) return header.suffix;
  const others = listOtherWords(header, splitWords(compound.toLowerCase()));
  const quoted = header.quotations.filter(isPart);
  const parts = new Map(
    (quoted.length > 0 ? quoted : others.filter(isPart)).map((word) => [spellingKey(word), word]),
  );
  if (parts.size === 1) return [...parts.values()][0]!;
  // A part changes shape in `"Schulbuch" … "Schule"`.
  const [inflected, ...rivals] = [...header.quotations, header.suffix].filter(
    (word) => /^\S+$/.test(word) && word !== compound && couldBePartOf(word, compound),
  );
  if (parts.size === 0 && inflected && rivals.length === 0) return inflected;
  const [role, ...otherRoles] = new Set(others.filter((word) => /^(modifier|mod|head)$/i.test(word)));
  if (role && otherRoles.length === 0 && parts.size === 0) return role;
  const rest = others.join(" ");
  // A grid row or a second quotation names something that is no part of the compound.
  const namesOtherWord =
    parts.size === 0 &&
    (header.quotations.length > 1 || /\b(first|second|last) (word|part|noun)\b/i.test(rest));
  return /^(overall|phrase|whole)?$/i.test(rest) || (ASKS_ABOUT_MEANING.test(rest) && !namesOtherWord)
    ? "phrase"
    : null;
}

function readQuestion(header: Header, catalogue: Catalogue, inferredKeys: Set<string>): Question | null {
  const { words, quotations, suffix } = header;
  const short = readShortHeader(header);
  if (short && !catalogue.find(words.join(" "))) return short;
  const spans: string[] = [];
  for (let length = MAX_COMPOUND_WORDS; length > 0; length--)
    for (let start = 0; start + length <= words.length; start++)
      spans.push(words.slice(start, start + length).join(" "));
  const candidateLists = [
    () =>
      quotations.filter(
        (text) =>
          catalogue.find(text) ||
          wordsOf(text).length === 2 ||
          [...quotations, suffix].some((word) => isPartOf(word, text)),
      ),
    () => spans.filter((span) => catalogue.find(span)),
    () => spans.filter((span) => inferredKeys.has(span.toLowerCase())),
  ];
  for (const listCandidates of candidateLists) {
    const compounds = new Map(listCandidates().map((compound) => [spellingKey(compound), compound]));
    const questions = [...compounds.values()].flatMap((compound) => {
      const target = findTarget(header, compound, catalogue);
      return target === null ? [] : { compound, target };
    });
    // Instructions may quote another compound as an example. The row label of a grid then decides.
    const preferred = [
      questions.filter(({ target }) => target === suffix),
      questions.filter(({ target }) => target !== "phrase"),
      questions,
    ].find(({ length }) => length > 0);
    if (preferred) return preferred.length === 1 ? preferred[0]! : null;
  }
  return null;
}

/** Reads the headers of one table. They are read together because each is evidence for the others. */
export function readQuestionHeaders(texts: string[], catalogue: Catalogue): HeaderMeaning[] {
  const headers = texts.map(parseHeader);
  const explicit = headers.map((header) => readQuestion(header, catalogue, new Set()));
  const inferredKeys = new Set([
    ...explicit.flatMap((question) => question?.compound.toLowerCase() ?? []),
    ...inferCompoundKeys(headers),
  ]);
  return headers.map((header, index) => {
    const question = explicit[index] ?? readQuestion(header, catalogue, inferredKeys);
    if (!question) return namesAttentionCheck(header.text) ? "check" : null;
    const { compound, target } = question;
    const wording = listOtherWords(header, splitWords(compound.toLowerCase())).filter(
      (word) => spellingKey(word) !== spellingKey(target),
    );
    const isPlaceholder =
      !catalogue.find(compound) && (namesAttentionCheck(compound) || namesPracticeItem(compound));
    // Instructions after the question proper may mention practice or familiarity in passing.
    const [opening = ""] = wording.join(" ").split(NAMES_RELATEDNESS);
    if (
      isPlaceholder ||
      namesAttentionCheck(wording.join(" ")) ||
      namesPractice(opening) ||
      namesPractice(wording.at(-1) ?? "")
    )
      return "check";
    return namesOtherMeasure(opening) || namesOtherMeasure(wording.at(-1) ?? "") ? null : question;
  });
}
