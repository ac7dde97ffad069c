import fc from "fast-check";
import { expect, test } from "vitest";
import { describeOption, formatOptionsAsFlags, formatOptionsForBrowser } from "./option-names";

test.each([
  [`Say which (${describeOption("as", "means")}).`, "Say which (--as means).", "Say which."],
  [`Agree (${describeOption("allowPaid")}).`, "Agree (--allow-paid).", "Agree."],
  [
    `Map it (${describeOption("map", "Score (0-5)=mean")} or ${describeOption("as")}).`,
    'Map it (--map "Score (0-5)=mean" or --as).',
    "Map it.",
  ],
  [`Use ${describeOption("skipInvalid")}.`, "Use --skip-invalid.", "Use the setting “skip invalid”."],
  ['"stock option" (line 2)', '"stock option" (line 2)', '"stock option" (line 2)'],
])("each interface names the options of %s in its own terms", (message, inTerminal, inBrowser) => {
  expect(formatOptionsAsFlags(message)).toBe(inTerminal);
  expect(formatOptionsForBrowser(message)).toBe(inBrowser);
});

test("the browser removes a parenthesised reference whatever its value holds", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a ()"\\=\n') }), (value) => {
      expect(formatOptionsForBrowser(`Map it (${describeOption("map", value)}).`)).toBe("Map it.");
    }),
    { seed: 1 },
  );
});
