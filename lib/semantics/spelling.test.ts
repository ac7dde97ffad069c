import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanText, couldBePartOf, putsHeadLast, spellingKey, wordsOf } from "./spelling";

test.each(["Café Table", " café_table ", "café-table", "cafe\u0301\u00a0table", "ca\u00adfé\u2011table"])(
  "%j is a spelling of café table",
  (text) => expect(spellingKey(text)).toBe("café table"),
);

test("cleaning twice is cleaning once", () => {
  const unit = fc.constantFrom("e", "A", " ", "\t", "\u0301", "\u200b", "\u00ad", "\u00a0");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(cleanText(cleanText(text))).toBe(cleanText(text));
    }),
  );
});

test("a hyphen divides only where no space does", () => {
  expect(wordsOf("pear-tart")).toEqual(["pear", "tart"]);
  expect(wordsOf("x-ray machine")).toEqual(["x-ray", "machine"]);
});

test.each([
  ["Schule", "Schulbuch", true],
  ["Buch", "Bücherregal", true],
  ["tooth", "teeth marks", true],
  ["moon", "pear tart", false],
])("%s as a part of %s: %s", (word, compound, expected) => {
  expect(couldBePartOf(word, compound)).toBe(expected);
});

test("word order is trusted only in languages that put the head last", () => {
  expect(["en-GB", "de", "fr", "pt-BR"].map(putsHeadLast)).toEqual([true, true, false, false]);
});
