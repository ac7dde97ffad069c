// IEEE 754 binary16, for which Node 20 has no array type.

const LARGEST_EXPONENT = 0x1f;
const INFINITY = LARGEST_EXPONENT << 10;

export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const [exponent, fraction] = [(bits >> 10) & LARGEST_EXPONENT, bits & 0x3ff];
  if (exponent === LARGEST_EXPONENT) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

/** Rounds to the nearest. */
export function toHalf(value: number): number {
  if (Number.isNaN(value)) return INFINITY | 0x200;
  const size = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(-14, 31 - Math.clz32(size * 2 ** 14) - 14);
  // The leading 1 of the rounded significand carries into the exponent's bits.
  const bits = ((exponent + 14) << 10) + Math.round((size * 2 ** 24) / (1 << (exponent + 14)));
  return (value < 0 ? 0x8000 : 0) | bits;
}

let valuesByBits: Float32Array | undefined;

export function fromHalves(bits: Uint16Array): Float32Array {
  const table = (valuesByBits ??= Float32Array.from({ length: 2 ** 16 }, (_, half) => fromHalf(half)));
  const values = new Float32Array(bits.length);
  for (let index = 0; index < bits.length; index++) values[index] = table[bits[index]!]!;
  return values;
}

export function toHalves(values: Float32Array): Uint16Array {
  const bits = new Uint16Array(values.length);
  for (let index = 0; index < values.length; index++) bits[index] = toHalf(values[index]!);
  return bits;
}
