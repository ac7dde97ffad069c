// AssemblyScript, which the build compiles to WebAssembly. ../apply-taps.ts lays out its memory.

/**
 * Makes `count` pixels from each row of the source, and writes them as a column. Each has the place of its first
 * source pixel in `firsts`, and `pairs` pairs of 16-bit weights in `weights`.
 */
export function weighRows(
  source: u32,
  width: u32,
  height: u32,
  result: u32,
  count: u32,
  firsts: u32,
  weights: u32,
  pairs: u32,
  places: i32,
): void {
  // Widens two pixels to 16 bits, with their reds, greens and blues side by side.
  const byColour = i8x16(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, -1, -1, -1, -1);
  const half = i32x4.splat(1 << (places - 1));
  for (let row: u32 = 0; row < height; row++) {
    let weight = weights;
    for (let column: u32 = 0; column < count; column++) {
      let from = source + 3 * (row * width + load<u32>(firsts + 4 * column));
      let sums = half;
      for (const end = weight + 4 * pairs; weight < end; weight += 4, from += 6) {
        const colours = i8x16.swizzle(v128.load64_zero(from), byColour);
        sums = i32x4.add(sums, i32x4.dot_i16x8_s(colours, v128.load32_splat(weight)));
      }
      const levels = i32x4.shr_s(sums, places);
      const narrowed = i16x8.narrow_i32x4_s(levels, levels);
      const clamped = i8x16.narrow_i16x8_u(narrowed, narrowed);
      const to = result + 3 * (column * height + row);
      v128.store16_lane(to, clamped, 0);
      v128.store8_lane(to + 2, clamped, 2);
    }
  }
}
