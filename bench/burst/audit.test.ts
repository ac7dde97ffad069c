import { expect, test } from "vitest";
import { audit, failuresOf } from "./audit";

const design = { compounds: ["pear tart", "moon boot"], aspects: ["modifier", "head"], ratersPerItem: 2 };

const answersOf = (annotator) =>
  design.compounds.flatMap((item) =>
    design.aspects.map((aspect) => ({
      annotator,
      isHonest: true,
      assignment: annotator,
      item,
      aspect,
      value: 3,
    })),
  );
const exportOf = (entries, status = "counted") =>
  entries.map(({ annotator, isHonest, ...judgement }) => ({ ...judgement, rater: `P${annotator}`, status }));
const changeFirst = ([first, ...rest], change) => [{ ...first, ...change }, ...rest];

const log = [1, 2].flatMap(answersOf);
const rows = exportOf(log);
const SOUND = {
  acknowledged: 8,
  foundOnce: 8,
  lost: 0,
  doubled: 0,
  changed: 0,
  unacknowledged: 0,
  covered: 2,
};

test.each([
  ["a faithful export", log, rows, {}],
  ["a revised answer with its last value", [{ ...log[0], value: 0 }, ...log], rows, {}],
  [
    "a surplus",
    [...log, ...answersOf(3)],
    [...rows, ...exportOf(answersOf(3), "surplus")],
    { acknowledged: 12, foundOnce: 12 },
  ],
])("%s passes", (_, log, rows, differences) => {
  const result = audit(log, rows, design);
  expect(result).toEqual({ ...SOUND, ...differences });
  expect(failuresOf(result, design)).toEqual([]);
});

test.each([
  ["a lost answer", log, rows.slice(1), { foundOnce: 7, lost: 1, covered: 1 }],
  [
    "a lost answer that would not have counted",
    [...log, answersOf(3)[0]],
    rows,
    { acknowledged: 9, lost: 1 },
  ],
  ["a doubled answer", log, [...rows, { ...rows[0], status: "surplus" }], { foundOnce: 7, doubled: 1 }],
  ["a changed answer", log, changeFirst(rows, { value: 4 }), { foundOnce: 7, changed: 1 }],
  ["a lost revision", [...log, { ...log[0], value: 0 }], rows, { foundOnce: 7, changed: 1 }],
  ["an answer from nowhere", log, [...rows, ...exportOf(answersOf(3), "surplus")], { unacknowledged: 4 }],
  ["one counted too few", log, changeFirst(rows, { status: "unfinished" }), { covered: 1 }],
  [
    "one counted too many",
    [...log, answersOf(3)[0]],
    [...rows, exportOf(answersOf(3))[0]],
    { acknowledged: 9, foundOnce: 9, covered: 1 },
  ],
  ["one rater counted twice", log, changeFirst(rows, { rater: "P2" }), { covered: 1 }],
  ["one person counted as two raters", changeFirst(log, { annotator: 2 }), rows, { covered: 1 }],
  ["counted work of a careless annotator", changeFirst(log, { isHonest: false }), rows, { covered: 1 }],
  ["a run in which nothing happened", [], [], { acknowledged: 0, foundOnce: 0, covered: 0 }],
])("%s fails", (_, log, rows, differences) => {
  const result = audit(log, rows, design);
  expect(result).toEqual({ ...SOUND, ...differences });
  expect(failuresOf(result, design)).not.toEqual([]);
});
