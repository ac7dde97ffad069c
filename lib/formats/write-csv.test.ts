import { expect, test } from "vitest";
import { writeCsv } from "./write-csv";

test("quotes what needs it, leaves unknowns empty, and disarms formulas but not negative numbers", () => {
  expect(
    writeCsv([
      { text: 'a "big", tart', score: null },
      { text: "=1+1", score: -0.5 },
    ]),
  ).toBe(`text,score\n"a ""big"", tart",\n"'=1+1",-0.5\n`);
});
