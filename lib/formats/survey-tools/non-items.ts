// Wordings that mark a row or a question as something other than a compositionality rating.
import { spellingKey } from "@/lib/semantics/spelling";

/** Whole phrases, since `attention span`, `reality check` and `practice room` are compounds. */
const ATTENTION_CHECK =
  /\b((attention|attn|comprehension|manipulation|instruction) ?(check|test|question|item|trial)s?|(catch|control|trap|check) (trial|item|question)s?|aufmerksamkeits(test|check|frage)|kontrollfrage|paying attention)(?!\p{L})|^(attention|attn|catch) ?\d$|^(please )?(select|choose) \d+$/u;
const PRACTICE_ITEM = /^(practi[cs]e|training|warm ?up|example) ?(item|trial|question)? ?\d*$/;
const PRACTICE = /(?<!\p{L})(practi[cs]e|prac|training|warm ?up|übung(en|s\p{L}+)?|entraînement)(?!\p{L})/u;
const OTHER_MEASURE =
  /(?<!\p{L})(display order|familiar|confiden|concrete|frequen|imageab|difficult|valence|arousal|vertraut|geläufig|how (often|sure|certain)|(rt|age|why|comments?|reaction time|response time)(?!\p{L}))/u;
const INSTRUCTION =
  /^(\+|welcome( back)?|thanks?( you)?|instructions?|goodbye|well done|get ready|(press|click) (any|the|space|enter|continue|next|start)\b.*)?$|[.!?:]( |$)|( \S+){5}/i;

const normalize = (text: string): string => spellingKey(text.replace(/[^\p{L}\p{N}]+/gu, " "));

export function namesAttentionCheck(text: string): boolean {
  return ATTENTION_CHECK.test(normalize(text));
}

/** For the text in place of a compound, such as `practice item 2`. */
export function namesPracticeItem(compound: string): boolean {
  return PRACTICE_ITEM.test(normalize(compound)) && /[\d ]/.test(compound.replace(/warm up/i, ""));
}

/** For a label that accompanies a compound, such as a block name. */
export function namesPractice(label: string): boolean {
  const text = normalize(label.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));
  return PRACTICE.test(text) || /^(examples?|demo|beispiel)(?!\p{L})/u.test(text);
}

export function namesOtherMeasure(label: string): boolean {
  return OTHER_MEASURE.test(normalize(label));
}

/** Whether a screen's stimulus is empty, a fixation cross or a sentence. */
export function isInstructionText(stimulus: string): boolean {
  return INSTRUCTION.test(stimulus);
}

/** A key or button that only advances to the next screen. */
export function isNavigationResponse(response: string): boolean {
  return /^(space(bar)?|enter|return|continue|next|start|ok|weiter|arrowright|right)$/i.test(response);
}
