import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanTerm, cleanText, spellingKey, splitOf } from "./spelling";

const MARKS = [..."\u200e\u200f\u061c\u202a\u202c\u202e\u2066\u2069\u200b\u2060\u00ad\ufeff\u034f\u3164"];
const JOINERS_AND_SELECTORS = [..."\u200c\u200d\ufe0f\u{e0041}"];

const insertAnywhere = (terms, characters) =>
  fc
    .tuple(
      fc.constantFrom(...terms),
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(...characters)), { minLength: 1 }),
    )
    .map(([term, insertions]) => {
      const parts = [...term];
      for (const [index, character] of insertions) parts.splice(index % (parts.length + 1), 0, character);
      return [term, parts.join("")];
    });

test("no invisible character changes a Latin, Cyrillic or Chinese text", () => {
  const terms = ["pear tart", "Käsekuchen", "диван-кровать", "火车"];
  fc.assert(
    fc.property(insertAnywhere(terms, [...MARKS, ...JOINERS_AND_SELECTORS]), ([term, marked]) => {
      expect([cleanText(marked), cleanTerm(marked)]).toEqual([term, term]);
    }),
  );
});

test("terms keep the joiners of their script, and lose direction marks", () => {
  const terms = [
    "کتاب\u200cخانه",
    "בית ספר",
    "क्\u200dष घर",
    "ශ්\u200dරී ලංකා",
    "അവന്\u200d",
    "👩\u200d🔬 coat",
    "❤\ufe0f tart",
  ];
  for (const term of terms) expect(cleanTerm(term)).toBe(term);
  fc.assert(
    fc.property(insertAnywhere(terms, MARKS), ([term, marked]) => {
      expect(cleanTerm(marked)).toBe(term);
    }),
  );
});

test("a stray joiner at the edge of a Persian word is removed", () => {
  expect(cleanTerm("\u200cآب\u200c میوه\u200c")).toBe("آب میوه");
});

test("a right-to-left sentence keeps its inner direction marks", () => {
  expect(cleanText("\u200fזה C++\u200e בלבד\u200f")).toBe("זה C++\u200e בלבד");
});

test("a term stored with a mark has the key and the split of the clean term", () => {
  expect(spellingKey("\u200epear tart")).toBe("pear tart");
  expect(splitOf({ modifier: "\u200epear", head: "tart\u200f" })).toBe("pear + tart");
});

test("cleaning twice changes nothing more", () => {
  const unit = fc.constantFrom(...MARKS, ...JOINERS_AND_SELECTORS, ..."a بक्❤👩");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(cleanTerm(cleanTerm(text))).toBe(cleanTerm(text));
      expect(cleanText(cleanText(text))).toBe(cleanText(text));
    }),
    { numRuns: 2000 },
  );
});
