import { describeOption } from "@/lib/option-names";
import { cleanTerm, couldBePartOf, putsHeadLast, spellingKey, wordsOf } from "@/lib/semantics/spelling";
import { plural, quoted } from "@/lib/wording";
import { refuse } from "../bundle";
import type { Words } from "../catalogue";
import type { Row } from "../containers/grid";
import { IMPORT_LIMITS } from "../limits";
import type { Reading } from "../reading";
import type { Table } from "../table";

/** What a row says of its compound. What it does not say is empty. */
export interface Written extends Words {
  /** The constituents in the order of the compound, without their roles. */
  ordered: string[];
  /** The compound's other form, such as the surface form beside its lemma. */
  otherForm?: string;
}

export const ADD_COLUMNS = "Add a header row with the columns compound, modifier and head.";
const SAY_HEAD = `Give both in columns named modifier and head, or say where the head stands (${describeOption("head", "first")} or last).`;

// Corpus tools tag each word with its class: `end-n user-n`.
const TAG = /[-/](n|j|v|a|nn|nns|jj|adj|noun)(?= |$)/gi;

// An underscore also joins words, so `proper_noun` alone has no tag.
const JOINED_TAG = /^([^_ ]+)_(n|nn|nns|nnp|jj|adj|noun|propn|verb)$/i;

/** Takes the tags off `end_noun` and `user_noun`, if there are several words and each has one. */
function withoutJoinedTags(words: string[]): string[] {
  return words.length > 1 && words.every((word) => JOINED_TAG.test(word))
    ? words.map((word) => word.replace(JOINED_TAG, "$1"))
    : words;
}

// What comes along when a list is copied from a document or a web page.
const LIST_MARK = /^([-*•–]|\d+[.)]) /;

export function readTerm(cell: string, at: string): string {
  let text = cleanTerm(withoutJoinedTags(cell.split(" ")).join(" ")).replace(LIST_MARK, "");
  const tags = text.match(TAG);
  if (tags?.length === text.split(" ").length && /n/i.test(tags.join(""))) text = text.replace(TAG, "");
  if (text.length > IMPORT_LIMITS.termLength)
    refuse(at, `${quoted(text)} is over the limit of ${IMPORT_LIMITS.termLength} characters.`);
  if (text !== "" && !/[\p{L}\p{N}]/u.test(text)) refuse(at, `${quoted(text)} is not a word.`);
  if (/[\p{Cc}\ufffd]/u.test(text))
    refuse(at, `${JSON.stringify(text)} holds a control character. Remove it.`);
  return text;
}

export function namesCompounds(table: Table): boolean {
  return (
    table.has("compound") ||
    (table.has("modifier") && table.has("head")) ||
    (table.has("word1") && table.has("word2"))
  );
}

const PIPE_BETWEEN_WORDS = /[\p{L}\p{M}] ?\| ?\p{L}/u;

/** `Abbau|abbauen` lists alternative analyses of one constituent, as GermaNet does. Returns the first that fits `compound`. */
export function selectAlternative(cell: string, compound: string): string {
  const separator = /[|/,;]/.exec(cell)?.[0];
  if (!separator || compound.includes(separator) || (compound === "" && separator !== "|")) return cell;
  const alternatives = cell.split(separator).flatMap((text) => text.trim() || []);
  return alternatives.find((text) => couldBePartOf(text, compound)) ?? alternatives[0] ?? cell;
}

export function readWritten(table: Table, row: Row, reading: Reading): Written {
  const { at } = row;
  const compound = readTerm(table.cell(row, "compound"), at);
  if (PIPE_BETWEEN_WORDS.test(compound) && !reading.catalogue.find(compound))
    refuse(at, `${quoted(compound)} holds a "|". Write one compound a row, with its parts in other columns.`);
  const otherForm = cleanTerm(table.cell(row, "other-form"));
  const fits = (part: string): boolean =>
    couldBePartOf(part, compound) || (otherForm !== "" && couldBePartOf(part, otherForm));
  const readPart = (cell: string, field: string): string => {
    const written = readTerm(cell, at);
    const part = selectAlternative(written, compound);
    if (part !== written)
      reading.tally(
        "alternatives",
        `${quoted(part)} for ${quoted(written)}`,
        (counted, examples) =>
          `Took the first of several alternatives for ${counted("constituent")}: ${examples}.`,
      );
    const otherPart = table.cell(row, `${field}-other-form`);
    return part === "" || otherPart === "" || fits(part) ? part : readTerm(otherPart, at);
  };
  const parts = (...fields: string[]): string[] =>
    withoutJoinedTags(fields.map((field) => table.cell(row, field))).map((cell, index) =>
      readPart(cell, fields[index]!),
    );
  const [modifier = "", head = ""] = parts("modifier", "head");
  const ordered = parts("word1", "word2").filter((word) => word !== "");
  return { compound, modifier, head, ordered, otherForm };
}

export function statesParts({ modifier, head, ordered }: Written): boolean {
  return modifier !== "" || head !== "" || ordered.length > 0;
}

/** Works out a compound's roles: from the columns where they say, and otherwise from word order. */
export function splitCompound(given: Written, at: string, reading: Reading): Words {
  const { language } = reading;
  const position = reading.head ?? (putsHeadLast(language) ? "last" : null);
  const { ordered } = given;
  let { compound, modifier, head } = given;
  const written = compound || [modifier, head, ...ordered].join(" ").trim();
  if (written === "") refuse(at, "the row has no compound.");

  if (modifier === "" || head === "") {
    const words = ordered.length === 2 || compound === "" ? ordered : wordsOf(compound);
    if (compound === "" && words.length < 2)
      refuse(at, `the row has only ${quoted(written)}, and a compound needs both a modifier and a head.`);
    if (words.length !== 2) {
      refuse(
        at,
        `${quoted(written)} has ${plural(words.length, "word")}, so its modifier and head are unknown. Give both, in columns named modifier and head.`,
      );
    }
    const otherThan = (known: string): string =>
      words.some((word) => spellingKey(word) === spellingKey(known))
        ? words[spellingKey(words[0]!) === spellingKey(known) ? 1 : 0]!
        : refuse(
            at,
            `${quoted(known)} is not one of the words of ${quoted(written)}. Give both its modifier and its head.`,
          );
    if (modifier !== "") head = otherThan(modifier);
    else if (head !== "") modifier = otherThan(head);
    else if (position === "last") [modifier, head] = words as [string, string];
    else if (position === "first") [head, modifier] = words as [string, string];
    else
      refuse(
        at,
        `in this dataset's language (${language}), word order does not say which word of ${quoted(written)} is the head. ${SAY_HEAD}`,
      );
  }

  if (compound === "") {
    if (!position && ordered.length < 2)
      refuse(
        at,
        `in this dataset's language (${language}), the compound cannot be put together from ${quoted(written)}. ${ADD_COLUMNS}`,
      );
    compound = (
      ordered.length === 2 ? ordered : position === "first" ? [head, modifier] : [modifier, head]
    ).join(" ");
  }
  // `belle` is no part of the lemma `beau famille`, so that compound is stored as `belle famille`.
  const holdsParts = (form: string): boolean => [modifier, head].every((part) => couldBePartOf(part, form));
  if (given.otherForm && !holdsParts(compound) && holdsParts(given.otherForm)) {
    const form = readTerm(given.otherForm, at);
    reading.tally(
      "other form",
      `${quoted(compound)} as ${quoted(form)}`,
      (counted, examples) =>
        `Stored ${counted("compound")} in the form that holds the given parts: ${examples}.`,
    );
    compound = form;
  }
  for (const part of [modifier, head]) {
    if (spellingKey(part) === spellingKey(compound) || !couldBePartOf(part, compound))
      refuse(at, `${quoted(part)} is not a part of ${quoted(compound)}.`);
  }
  const words = wordsOf(compound);
  if (spellingKey(modifier) === spellingKey(head) && !words.every((word) => couldBePartOf(head, word)))
    refuse(at, `${quoted(head)} is given as both the modifier and the head of ${quoted(compound)}.`);
  // `corn-dog` is the same compound as `corn dog`, and is shown that way.
  return {
    compound: words.length === 2 && words[0] === modifier && words[1] === head ? words.join(" ") : compound,
    modifier,
    head,
  };
}

/** A known compound keeps its roles unless the row gives some. */
export function findOrSplit(given: Written, at: string, reading: Reading): Words {
  const known = reading.catalogue.find(given.compound || given.ordered.join(" "));
  return known &&
    given.modifier === "" &&
    given.head === "" &&
    given.ordered.every((word) => roleOfWord(word, known))
    ? known
    : splitCompound(given, at, reading);
}

export function roleOfWord(word: string, words: Words): "modifier" | "head" | "both" | null {
  const [isModifier, isHead] = (["modifier", "head"] as const).map((role) =>
    (words.spellings?.[role] ?? [words[role]]).some((part) => spellingKey(part) === spellingKey(word)),
  );
  return isModifier ? (isHead ? "both" : "modifier") : isHead ? "head" : null;
}

export function startsWithHead({ compound, modifier, head }: Words): boolean {
  const starts = (part: string): boolean => spellingKey(compound).startsWith(spellingKey(part));
  return (
    starts(head) &&
    !(starts(modifier) && modifier.length >= head.length) &&
    !spellingKey(compound).endsWith(spellingKey(head))
  );
}
