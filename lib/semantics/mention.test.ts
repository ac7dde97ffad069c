import { expect, test } from "vitest";
import { mentions } from "./mention";

test.each([
  ["Pastry with PEARS, baked.", true],
  ["It appears at dessert.", false],
  ["A pear tart is a dessert.", false],
  ["Pear-tarts are desserts.", false],
  ["A pear tart holds a pear.", true],
])("%j mentions the pear of pear tart: %s", (definition, expected) => {
  expect(mentions(definition, "pear", "pear tart")).toBe(expected);
});
