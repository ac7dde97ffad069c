/** Unicode's default-ignorable code points, and the blank Braille pattern that is pasted as an empty space. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\u2800]+/gu;
const JOINER = /[\u200c\u200d]/;
const BIDI_CONTROL = /\p{Bidi_Control}/u;

/** Matches a visible character of any of `scripts`, which are ISO 15924 codes divided by spaces. */
const createScriptPattern = (scripts: string): RegExp =>
  new RegExp(`(?!\\p{DI})[${scripts.replace(/\w+ ?/g, (script) => `\\p{sc=${script.trim()}}`)}]`, "u");
const RIGHT_TO_LEFT = createScriptPattern("Arab Hebr Syrc Thaa Nkoo Adlm");
/** Scripts in which ZWNJ and ZWJ change how letters connect, and so are a part of the spelling. */
const USES_JOINERS = createScriptPattern(
  "Arab Syrc Nkoo Adlm Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr",
);
const MONGOLIAN = createScriptPattern("Mong");

/** The characters of one run of invisible characters that affect how the text around it is spelled. */
function selectMeaningful(run: string, before: string, after: string): string {
  const joiner = JOINER.exec(run)?.[0] ?? "";
  if (/\p{Extended_Pictographic}\p{Emoji_Modifier}?$/u.test(before) || after.startsWith("\u20e3"))
    return run.replace(/[^\ufe0f\u{e0020}-\u{e007f}\u200d]/gu, "");
  if (MONGOLIAN.test(before)) return run.replace(/[^\u180b-\u180f\u200c\u200d]/gu, "");
  // After a virama a joiner matters at the end of a word too, as in Malayalam's chillu letters.
  const isWithinWord =
    /^[\p{L}\p{M}]/u.test(after) || (/\p{M}$/u.test(before) && !RIGHT_TO_LEFT.test(before));
  return isWithinWord && /[\p{L}\p{M}]$/u.test(before) && USES_JOINERS.test(before) ? joiner : "";
}

/**
 * Removes invisible characters, except the joiners and selectors that a script or an emoji needs.
 * With `keepBidiControls`, direction marks stay inside a text that has right-to-left letters, whose layout they decide.
 */
export function removeInvisible(text: string, { keepBidiControls = false } = {}): string {
  const keepsBidi = keepBidiControls && BIDI_CONTROL.test(text) && RIGHT_TO_LEFT.test(text);
  const [start, end] = keepsBidi ? findVisibleRange(text) : [0, 0];
  let [visibleTail, runEnd] = ["", 0];
  return text.replace(INVISIBLE, (run, index: number) => {
    // Four code units hold an emoji with its modifier, or a letter with its marks.
    visibleTail = (visibleTail + text.slice(runEnd, index)).slice(-4);
    runEnd = index + run.length;
    const meaningful = selectMeaningful(
      run,
      visibleTail.replace(/^.*\s/s, ""),
      text.slice(runEnd, runEnd + 2),
    );
    return index > start && index < end ? meaningful + run.replace(/\P{Bidi_Control}/gu, "") : meaningful;
  });
}

/** The indexes of the first and the last visible character. */
function findVisibleRange(text: string): [number, number] {
  let [start, end] = [-1, -1];
  for (const { index, 0: word } of text.matchAll(/[^\s\p{DI}\u2800]+/gu)) {
    if (start < 0) start = index;
    end = index + word.length - 1;
  }
  return [start, end];
}
