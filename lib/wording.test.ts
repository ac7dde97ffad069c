import { expect, test } from "vitest";
import { wrapText } from "./wording";

test("wrapping loses no character, even of a word that is longer than a line", () => {
  expect(wrapText("a bc def ghijklmnop q", 4)).toEqual(["a bc", "def", "ghij", "klmn", "op q"]);
});
