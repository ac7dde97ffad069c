import fc from "fast-check";
import { expect, test } from "vitest";
import { Catalogue } from "../catalogue";
import { readQuestionHeaders } from "./question-headers";

const readHeaders = (headers, known = []) =>
  readQuestionHeaders(
    headers,
    new Catalogue(
      known.map((compound) => ({ compound, modifier: compound.split(" ")[0], head: compound.split(" ")[1] })),
    ),
  ).map((meaning) => (meaning?.compound ? `${meaning.compound}: ${meaning.target}` : meaning));

const TEMPLATES = [
  "C: W",
  "C [W]",
  "C - W (0 = not at all, 5 = completely)",
  "12. C (W)",
  'How related is "C" to "W"?',
  "How much of “W” is in “C”? (0 = not at all … 5 = fully)",
  "How literal is 'W' in 'C'? 0 = not at all, 5 = very",
  "How related is <b>C</b> to <b>W</b>?",
  "How much does the meaning of C depend on the meaning of W?",
  "Q3 - Rate each word of C - W",
  "Dans quelle mesure « C » est-il lié à « W » ?",
  'For example, "snail mail" is slow. Now rate "C". [W]',
];

test("every template gives its compound and word, whether or not the dataset has the compound", () => {
  const compounds = fc.uniqueArray(
    fc.constantFrom(
      "moon boot",
      "reality check",
      "practice room",
      "ice age",
      "café table",
      "attention span",
      "moon cake",
      "word list",
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(fc.constantFrom(...TEMPLATES), compounds, fc.boolean(), (template, names, isKnown) => {
      fc.pre(!(template.includes("each word") && names.includes("word list")));
      const pairs = names.flatMap((compound) => compound.split(" ").map((word) => [compound, word]));
      const headers = pairs.map(([compound, word]) =>
        template.replace(/\bC\b/, compound).replace(/\bW\b/, word),
      );
      expect(readHeaders(headers, isKnown ? names : [])).toEqual(pairs.map((pair) => pair.join(": ")));
    }),
    { seed: 14, numRuns: 500 },
  );
});

test.each([
  ['How literal is "moon boot"?', "moon boot: phrase"],
  ['How well do "moon" and "boot" predict "moon boot"?', "moon boot: phrase"],
  ['How literal is the head of "moon boot"?', "moon boot: head"],
  ["Wie stark hängt „Schulbuch“ mit „Buch“ zusammen?", "Schulbuch: Buch"],
  ["x-ray machine: x-ray", "x-ray machine: x-ray"],
  ["Attention check [check]", "check"],
  ["attention_check_2", "check"],
  ["Practice: pear tart [pear]", "check"],
  ["Practice item [item]", "check"],
  ['How familiar are you with "moon boot"?', null],
  ['How confident are you about "moon" in "moon boot"?', null],
  ['How literal is "pear" in "moon boot"?', null],
  ['Do you agree to the "consent form"?', null],
  ['Overall, how did you like the "rating task"?', null],
  ['How related is "moon" to "moon boot"? Skip it if you are not familiar with it.', "moon boot: moon"],
  ["Item 4: moon boot - boot", "moon boot: boot"],
  ["What is your age?", null],
  ["Q1_1_1", null],
])("%s is %s", (header, expected) => {
  expect(readHeaders([header])).toEqual([expected]);
});

test("closed compounds are found in unquoted questions", () => {
  expect(readHeaders(["Wie viel Apfel steckt in Apfelbaum?", "Wie viel Baum steckt in Apfelbaum?"])).toEqual([
    "Apfelbaum: Apfel",
    "Apfelbaum: Baum",
  ]);
});

test("a compound that one header names is recognised in the others", () => {
  expect(readHeaders(["Schulbuch: Schule", "Schulbuch: Buch", "moon_boot_head", "moon_boot"])).toEqual([
    "Schulbuch: Schule",
    "Schulbuch: Buch",
    "moon boot: head",
    "moon boot: phrase",
  ]);
});

test("a compound of the dataset is no attention check", () => {
  expect(readHeaders(["attention test [test]"], ["attention test"])).toEqual(["attention test: test"]);
});
