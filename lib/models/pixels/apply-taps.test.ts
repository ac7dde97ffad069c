import fc from "fast-check";
import { expect, test } from "vitest";
import { applyTaps } from "./apply-taps";

const cases = fc
  .tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 }))
  .chain(([width, height]) => {
    const run = fc.nat(width - 1).chain((first) =>
      fc.record({
        first: fc.constant(first),
        weights: fc.int16Array({ minLength: 1, maxLength: width - first }),
      }),
    );
    const length = 3 * width * height;
    return fc.record({
      pixels: fc
        .uint8Array({ minLength: length, maxLength: length })
        .map((data) => ({ data, width, height })),
      runs: fc.array(run, { minLength: 1, maxLength: 6 }),
      places: fc.integer({ min: 13, max: 22 }),
    });
  });

test("each level is its weighted sum, rounded and clamped, with rows turned into columns", () => {
  fc.assert(
    fc.property(cases, ({ pixels, runs, places }) => {
      const { data, width, height } = pixels;
      const levels = runs.flatMap(({ first, weights }) =>
        Array.from({ length: 3 * height }, (_, at) => {
          const start = 3 * (Math.floor(at / 3) * width + first) + (at % 3);
          const sum = [...weights].reduce((total, weight, tap) => total + weight * data[start + 3 * tap], 0);
          return Math.max(0, Math.min(255, Math.round(sum / 2 ** places)));
        }),
      );
      expect(applyTaps(pixels, { runs, places })).toEqual({
        data: Uint8Array.from(levels),
        width: height,
        height: runs.length,
      });
    }),
  );
});

test("a picture too large for the kept memory is scaled, and so is the next", () => {
  const halves = { runs: [{ first: 0, weights: Int16Array.of(2 ** 13, 2 ** 13) }], places: 14 };
  for (const side of [4000, 2]) {
    const data = new Uint8Array(3 * side * side).fill(10);
    data[3 * side * (side - 1)] = 30;
    const column = applyTaps({ data, width: side, height: side }, halves).data;
    expect([...column.subarray(-4)]).toEqual([10, 20, 10, 10]);
  }
});
