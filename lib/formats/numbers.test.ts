import fc from "fast-check";
import { expect, test } from "vitest";
import { createFrequencyParser, readOnScale } from "./numbers";

function frequencies(...texts) {
  const column = texts.map((text, row) => ({ text, at: `line ${row + 1}` }));
  const parseFrequency = createFrequencyParser(column);
  return column.map(({ text, at }) => parseFrequency(text, at));
}
const rating = (cell) => readOnScale(cell, { min: 0, max: 5 }, "rating", "line 7");

test("a rating may have a decimal comma, and a missing one is not zero", () => {
  expect(["0", "4,5", "4.5", "5", "", "NA", "#N/A"].map(rating)).toEqual([0, 4.5, 4.5, 5, null, null, null]);
});

test.each([
  ["5.01", "line 7: the rating 5.01 is off the scale of 0 to 5."],
  ["-1", "line 7: the rating -1 is off the scale"],
  ["0x2", 'line 7: the rating "0x2" is not a number.'],
])("the rating %s is refused", (cell, message) => {
  expect(() => rating(cell)).toThrow(message);
});

test("the whole column decides which mark is the decimal one", () => {
  expect(frequencies("1,234", "2,000,000", "")).toEqual([1234, 2e6, null]);
  expect(frequencies("1,234", "0,5", "1,5E+06")).toEqual([1.234, 0.5, 1.5e6]);
});

test.each([
  [["12", "1,234"], "line 2: the frequency 1,234 could be 1234 or a decimal."],
  [["1.5", "2,5"], 'line 2: the frequency "2,5" is not a number'],
  [["-3"], 'line 1: the frequency "-3" is not a number of 0 or more'],
  [["1e999"], 'line 1: the frequency "1e999" is not a number'],
])("the frequencies %j are refused", (texts, message) => {
  expect(() => frequencies(...texts)).toThrow(message);
});

test("counts come back as a spreadsheet of any of these countries wrote them", () => {
  fc.assert(
    fc.property(fc.array(fc.nat()), fc.constantFrom("en", "de", "de-CH", "fr"), (counts, locale) => {
      const column = [...counts, 1_234_567];
      const texts = column.map((count) => count.toLocaleString(locale).replace(/\s/g, " "));
      expect(frequencies(...texts)).toEqual(column);
    }),
  );
});
