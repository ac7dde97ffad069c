import fc from "fast-check";
import { expect, test } from "vitest";
import { averageRanks, rankAmong } from "./ranks";

test("ties share their average rank, and the two zeros tie", () => {
  expect([...averageRanks([10, -0, 9, 10, 0, -Infinity])]).toEqual([5.5, 2.5, 4, 5.5, 2.5, 1]);
});

test("a rank counts the smaller values and half of the equal ones", () => {
  const values = fc.array(fc.oneof(fc.integer({ min: 0, max: 3 }), fc.double({ noNaN: true })), {
    size: "medium",
  });
  fc.assert(
    fc.property(values, (all) => {
      const count = (holds) => all.filter(holds).length;
      expect([...averageRanks(all)]).toEqual(
        all.map((value) => count((other) => other < value) + (count((other) => other === value) + 1) / 2),
      );
    }),
  );
});

test("one value's rank is the one that it gets among all", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 3 })), (values) => {
      expect(values.map((value) => rankAmong(value, values))).toEqual([...averageRanks(values)]);
    }),
  );
});
