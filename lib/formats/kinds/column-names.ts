// What labs call their columns. Names are patterns over a header's letters and digits, in lower case.
import { IMPORT_LIMITS } from "../limits";
import { isMissing, isNumber } from "../numbers";
import type { Column } from "../table";
import type { Field, Fields, Sign } from "./kind";

/** Crowdsourcing exports put `Input.` or `Answer.` before each name. */
export function headerKey(header: string): string {
  return header
    .slice(0, IMPORT_LIMITS.textLength)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^\s*(input|answer)\./, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Most, so that one bad cell gets a message of its own and does not change what its column is. */
export function holdsNumbers(sample: string[]): boolean {
  const filled = sample.filter((cell) => !isMissing(cell));
  return filled.filter(isNumber).length * 2 >= filled.length;
}

export const holdsText = (sample: string[]): boolean => !sample.some(isNumber) || !holdsNumbers(sample);

export const named = (pattern: string, holds?: Sign["holds"]): Sign => ({
  name: new RegExp(`^(${pattern})$`),
  holds,
});

export const field = (label: string, ...signs: (string | Sign)[]): Field => ({
  label,
  signs: signs.map((sign) => (typeof sign === "string" ? named(sign) : sign)),
});

const PART = "word|w|noun|n|c|const|constituent|component|part|lexeme|token";

/** What a score can be about. `word1` and `word2` stand for whichever role the compound has there. */
export const TARGETS = {
  modifier: "modifiers?|mod|modifiernoun|nonhead|modifikator|bestimmungswort",
  head: "heads?|headnoun|headword|kopf|grundwort",
  phrase: "phrase|compound|cpd|cmp|whole|overall|nc|mwe|headmodifier|modifierhead|wholecompound",
  word1: `(${PART})1|first(${PART})?|left(${PART})`,
  word2: `(${PART})2|second(${PART})?|right(${PART})`,
} as const;

export type Target = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as Target[];
const TARGET_SIGNS = TARGET_NAMES.map((target) => [target, named(TARGETS[target]).name] as const);

export function targetNamed(text: string): Target | undefined {
  const key = headerKey(text);
  return TARGET_SIGNS.find(([, pattern]) => pattern.test(key))?.[0];
}

/** Takes the target off either end of a header such as `rater1_head`. */
export function splitTarget(header: string): { rest: string; target?: Target } {
  for (const pattern of [
    /^(?<rest>.*?[^\s_.:([-])[\s_.:([-]+(?<part>[\p{L}\d]+)[)\]]?$/u,
    /^(?<part>[\p{L}\d]+)[\s_.:-]+(?<rest>.+)$/su,
  ]) {
    const { rest = "", part = "" } = pattern.exec(header)?.groups ?? {};
    const target = targetNamed(part);
    if (target) return { rest, target };
  }
  return { rest: header };
}

export const QUALITY = "compositionality|comp|transparency|literality|literalness|relatedness";
export const RATING = `ratings?|judge?ments?|${QUALITY}`;
export const MEAN = "means?|avg|average|gold|human";
export const SD = "sd|std|stdev|stddev|standdev|standarddeviation|deviation";
const FILLER = `(${RATING}|scores?|of|for|specific|human|level)*`;

/** A measure alone, or beside a target in either order: `mean`, `head_mean`, `avgHeadRating`. */
export function measured(measure: string, target?: Target): string {
  if (!target) return `${FILLER}(${measure})${FILLER}`;
  return `${FILLER}((${TARGETS[target]})${FILLER}(${measure})|(${measure})${FILLER}(${TARGETS[target]}))${FILLER}`;
}

const TARGET_LABELS = { word1: "first word", word2: "second word" };

/** A field for long tables, such as `mean`, and one for each target in wide ones, such as `head-mean`. */
export function fieldsPerTarget(
  name: string,
  label: string,
  signsOf: (target?: Target) => (string | Sign)[],
): Fields {
  return Object.fromEntries([
    [name, field(label, ...signsOf())],
    ...TARGET_NAMES.map((target): [string, Field] => {
      const about = target === "word1" || target === "word2" ? TARGET_LABELS[target] : target;
      return [`${target}-${name}`, field(`${label}: ${about}`, ...signsOf(target))];
    }),
  ]);
}

/** A column named just `head` that holds numbers scores the head. */
export function bareTarget(target?: Target): Sign[] {
  return target ? [named(TARGETS[target], (sample) => !holdsText(sample))] : [];
}

/** A part by its plain name, or else as `headLemma` or `modifier_word`. */
const partSigns = (part: string): Sign[] =>
  [part, `(${part})lemma|lemma(${part})`, `(${part})(word|noun|surface|form|text|constituent)`].map(
    (pattern) => named(pattern, holdsText),
  );

/** In a concordance, `left` and `right` hold stretches of text. */
const holdsSingleWords = (sample: string[]): boolean =>
  holdsText(sample) && sample.filter((cell) => cell.includes(" ")).length * 2 < sample.length;

/** The lemma beside a surface form or the reverse, read only where a constituent does not fit its compound. */
function createOtherFormField(label: string, subject: string, ...otherNames: string[]): Field {
  const forms = "lemma|surface|surfaceform|form|inflected|inflectedform";
  const sign = named(
    [`(${subject})(${forms})`, `(${forms})(${subject})`, ...otherNames].join("|"),
    holdsText,
  );
  return { ...field(`Other form of the ${label}`, { ...sign, isLastResort: true }), repeats: true };
}

export const COMPOUND_FIELDS: Fields = {
  compound: field(
    "Compound",
    named(
      "(noun|nominal|nn)?compounds?(nouns?|words?|list)?|nc|mwe|expression|kompositum|komposita|composé|composto",
      holdsText,
    ),
    "(compound|nc|mwe)lemma",
    "(compound|nc|mwe)(surface|text|form)",
    named("stim|stimulus|stimuli|items?|phrases?|bigram", holdsText),
    named("targets?|targetword|words?|terms?|tokens?|lemma|key", holdsText),
  ),
  // GermaNet's header is `modifier1(|modifier2)`.
  modifier: field("Modifier", ...partSigns(`${TARGETS.modifier}|modifier1modifier2`)),
  head: field("Head", ...partSigns(TARGETS.head)),
  word1: field("First word", ...partSigns(TARGETS.word1), named("left", holdsSingleWords)),
  word2: field("Second word", ...partSigns(TARGETS.word2), named("right", holdsSingleWords)),
  "other-form": createOtherFormField("compound", "compound|nc|mwe", "lemma|surface(form)?|inflected(form)?"),
  "modifier-other-form": createOtherFormField("modifier", TARGETS.modifier),
  "head-other-form": createOtherFormField("head", TARGETS.head),
};

const RATED_WORD = "const|constituent|component|part|ratedword";
const LOOSELY_RATED_WORD = "word|target|targetword|noun";

function namesTargets(sample: string[]): boolean {
  const isTarget = (cell: string): boolean =>
    /^([12]|alignment)$/i.test(cell) || targetNamed(cell) !== undefined;
  return sample.filter(isTarget).length * 2 > sample.length;
}

/** "head" alone does not show that a column holds roles, since it is a word of `head teacher`. */
const namesRoles = (sample: string[]): boolean =>
  namesTargets(sample) && sample.some((cell) => !/^head$/i.test(cell));

/** What a row of a long table is about: an aspect by name, or one of the compound's words. */
export const ASPECT_FIELDS: Fields = {
  aspect: field(
    "Aspect (modifier, head or phrase)",
    "aspect",
    named(
      `role|position|dimension|question|condition|task|type|(${RATED_WORD}|target|question)(type|role)`,
      namesTargets,
    ),
    named(`${RATED_WORD}|${LOOSELY_RATED_WORD}`, namesRoles),
  ),
  constituent: field(
    "Rated word",
    named(RATED_WORD, (sample) => !namesRoles(sample)),
    { ...named(LOOSELY_RATED_WORD, holdsText), isLastResort: true },
  ),
};

export const SCALE_FIELDS: Fields = {
  "scale-min": field("Lowest point of the scale", "scalemin"),
  "scale-max": field("Highest point of the scale", "scalemax"),
};

export const TERM_FIELD: Field = field(
  "Word or compound",
  "terms?|words?|tokens?|lemma|nouns?|wort",
  "const|constituents?|items?|stimulus|concept|entry|key|compounds?",
);

const BOOKKEEPING = new RegExp(
  `^$|^unnamed|(id|nr|index|row|batch|total|count|length|len)$|^(n|no|x|key)$|freq|conc|${MEAN}|${SD}|median`,
);

/** Marks every column of numbers that has no field yet and is not bookkeeping or a summary. */
export function markNumberColumns(columns: Column[], name: string): void {
  for (const column of columns)
    if (!column.field && !holdsText(column.sample) && !BOOKKEEPING.test(headerKey(column.name)))
      column.field = name;
}
