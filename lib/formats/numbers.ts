import { describeOption } from "@/lib/option-names";
import type { Scale } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { refuse } from "./bundle";

const MISSING = /^(|na|n\/a|n\.a\.|#n\/a|<na>|nan|null|none|-|–|—|\.|\?|#(div\/0|null|num|value)!)$/i;
/** The answer option with which a rater declines to rate, in the wordings that surveys commonly offer. */
const NO_ANSWER = new RegExp(
  "^(" +
    [
      "(i )?(do ?n[o']?t|did ?n[o']?t) (know|understand|recogni[sz]e)\\b.*",
      "(i )?(can ?n?[o']?t|am unable to|unable to) (say|tell|judge|rate|decide|answer)\\b.*",
      "(i am |i'm )?(not sure|unsure|(not |un)familiar\\b.*)",
      "(i have |i've |i )?never (heard|seen)\\b.*",
      "(i )?(prefer|would rather|rather) not( to)? (say|answer)",
      "(i have )?no (idea|answer|response|opinion)|not (applicable|answered|known|rated)",
      "unknown( word| compound| expression)?|(word|compound|expression) unknown|dk|idk|skip(ped)?|missing",
      "(ich )?(wei(ß|ss)|kenne)( .+)? nicht|keine (angabe|ahnung|antwort)|k\\. ?a|unbekannt|(noch )?nie gehört",
      "(je )?ne (sais|sait|connais) pas\\b.*|nsp|no (lo )?sé|ns/nc|não sei|non (lo )?so|(ik )?weet( .+)? niet",
    ].join("|") +
    ")[.!]?$",
  "i",
);
const MAX_LABEL_LENGTH = 200;
const MAX_NUMBER_LENGTH = 1000;
/** The codes that SPSS, Qualtrics and R users write for a missing value. */
const MISSING_CODES = [-99, -999, -9999, -99999];
const DECIMAL = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** A scale point with its label, as survey tools export it. */
const LABELLED_POINTS = [
  // `5 - very literal`, `5 (very literal)`, `5. Very literal`
  /^(?<point>[-+]?\d+)( ?[-–—=:(] ?|[.)] )(?<label>\p{L}\D*?)\)?$/u,
  // `0 Not at all`. Without punctuation, only an adverb of degree tells a label from a name such as `4 wheel drive`.
  /^(?<point>[-+]?\d+) (?<label>(not|very|extremely|completely|fully|totally|somewhat|slightly|moderately|gar|sehr|pas|très)(?!\p{L})\D*)$/iu,
  // `(5) very literal`
  /^[([](?<point>[-+]?\d+)[)\]] ?(?<label>\p{L}\D*)$/u,
  // `Very literal (5)`
  /^(?<label>\p{L}\D*?) ?[([](?<point>[-+]?\d+)[)\]]$/u,
  // `Very literal - 5`, `Very literal = 5`
  /^(?<label>\p{L}\D*?)( [-–—] | ?= ?|: )(?<point>[-+]?\d+)$/u,
];

function parseLabelledPoint(text: string): { point: string; label: string } | undefined {
  if (text.length > MAX_LABEL_LENGTH || !/\d/.test(text)) return undefined;
  for (const pattern of LABELLED_POINTS) {
    const groups = pattern.exec(text)?.groups;
    if (groups) return { point: groups.point!, label: groups.label! };
  }
  return undefined;
}

function isNoAnswer(text: string): boolean {
  return text.length <= MAX_LABEL_LENGTH && NO_ANSWER.test(text.replace(/[’´`]/g, "'"));
}

/** Blank, a marker such as `NA` or `.`, or an answer such as "I don't know", also as `Don't know (6)`. */
export function isMissing(cell: string): boolean {
  if (MISSING.test(cell) || isNoAnswer(cell)) return true;
  const label = parseLabelledPoint(cell)?.label;
  return label !== undefined && (isNoAnswer(label) || /^n\/?a$/i.test(label));
}

/** One of `MISSING_CODES`. The caller decides whether that could be a real value in its column. */
export function isMissingCode(cell: string): boolean {
  return /^[-−]/.test(cell) && MISSING_CODES.includes(parseDecimal(cell));
}

/** For columns in which a comma can only be a decimal comma. NaN for anything but a number. */
function parseDecimal(cell: string): number {
  // Nearly every raw rating is one digit.
  if (cell.length === 1 && cell >= "0" && cell <= "9") return Number(cell);
  if (cell.length > MAX_NUMBER_LENGTH) return NaN;
  const text = DECIMAL.test(cell) ? cell : cell.normalize("NFKC").replace("−", "-");
  if (DECIMAL.test(text)) return Number(text.replace(",", "."));
  const point = parseLabelledPoint(text)?.point;
  return point === undefined || isMissing(text) ? NaN : Number(point);
}

export function isNumber(cell: string): boolean {
  return Number.isFinite(parseDecimal(cell));
}

/** Null for a blank. */
export function readDecimal(cell: string, what: string, at: string): number | null {
  const value = parseDecimal(cell);
  if (Number.isFinite(value)) return value;
  return isMissing(cell) ? null : refuse(at, `the ${what} ${quoted(cell)} is not a number.`);
}

/** For a quantity that cannot be negative, where a missing-value code is therefore null too. */
export function readNonNegative(cell: string, what: string, at: string): number | null {
  return isMissingCode(cell) ? null : readDecimal(cell, what, at);
}

/** Null for a blank, and for a missing-value code that is outside `scale`. */
export function readOnScale(
  cell: string,
  scale: Scale,
  what: string,
  at: string,
  advice = "",
): number | null {
  const value = readDecimal(cell, what, at);
  if (value === null || (value >= scale.min && value <= scale.max)) return value;
  if (isMissingCode(cell)) return null;
  return refuse(at, `the ${what} ${cell} is off the scale of ${scale.min} to ${scale.max}.${advice}`);
}

const SCALE_ADVICE = ` Correct it, or state the file's scale (${describeOption("scale")}).`;

/** With `reverseScale`, returns `scale.min + scale.max - rating`. */
export function readRating(
  cell: string,
  scale: Scale,
  what: string,
  at: string,
  { reverseScale }: { reverseScale?: boolean } = {},
): number | null {
  const value = readOnScale(cell, scale, what, at, SCALE_ADVICE);
  if (value === null || !reverseScale) return value;
  // Rounding removes binary floating-point error: 5 - 4.8 is 0.20000000000000018.
  return Math.min(scale.max, Math.max(scale.min, Number((scale.min + scale.max - value).toFixed(12))));
}

type Mark = "." | ",";

// Keyed by the decimal mark. Spaces and apostrophes can only group thousands.
const WRITTEN_WITH: Record<Mark, RegExp> = {
  ".": /^(\d+|[1-9]\d{0,2}([, '’]\d{3})+)?(\.\d+)?(e[-+]?\d+)?$/i,
  ",": /^(\d+|[1-9]\d{0,2}([. '’]\d{3})+)?(,\d+)?(e[-+]?\d+)?$/i,
};

/**
 * A column of frequencies. `1,234` could be either of two numbers, so the whole column decides which
 * mark is the decimal one, and a column that leaves it open is refused. Returns the parser for the column's
 * cells, which throws for one that is not written like those above it.
 */
export function createFrequencyParser(
  column: { text: string; at: string }[],
): (cell: string, at: string) => number | null {
  const isBlank = (text: string): boolean => isMissing(text) || isMissingCode(text);
  const isWrittenWith = (mark: Mark, text: string): boolean =>
    WRITTEN_WITH[mark].test(text) && Number.isFinite(valueWith(mark, text));
  const filled = column
    .map(({ text, at }) => ({ text: text.normalize("NFKC"), at }))
    .filter(({ text }) => !isBlank(text));
  let marks: Mark[] = [".", ","];
  for (const { text } of filled) {
    const remaining = marks.filter((mark) => isWrittenWith(mark, text));
    if (remaining.length > 0) marks = remaining;
  }
  const [mark, rival] = marks as [Mark, Mark?];
  const ambiguous =
    rival &&
    filled.find(({ text }) => isWrittenWith(mark, text) && valueWith(mark, text) !== valueWith(rival, text));
  if (ambiguous) {
    const digits = ambiguous.text.replace(/[.,]/, "");
    refuse(
      ambiguous.at,
      `the frequency ${ambiguous.text} could be ${digits} or a decimal. Write ${digits}, or add a 0 to its decimals.`,
    );
  }
  return (cell, at) => {
    const text = cell.normalize("NFKC");
    if (isBlank(text)) return null;
    return isWrittenWith(mark, text)
      ? valueWith(mark, text)
      : refuse(
          at,
          `the frequency ${quoted(text)} is not a number of 0 or more, written like those above it.`,
        );
  };
}

function valueWith(mark: Mark, text: string): number {
  return Number(text.replace(mark === "." ? /[, '’]/g : /[. '’]/g, "").replace(",", "."));
}
