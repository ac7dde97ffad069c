import { expect, test } from "vitest";
import { tfIdfVectors } from "./tf-idf";

test("a word weighs its count times its rarity", () => {
  const [first] = tfIdfVectors(["A pear, a PEAR tart!", "a tart", "a boot"], "en");
  expect(Object.fromEntries(first)).toEqual({ a: 0, pear: 2 * Math.log(3), tart: Math.log(3 / 2) });
});
