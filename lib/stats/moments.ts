export type Numbers = ArrayLike<number>;

export function sum(values: Numbers): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i]!;
  return total;
}

export function mean(values: Numbers): number {
  return sum(values) / values.length;
}

export function sumOfSquaredDeviations(values: Numbers): number {
  const centre = mean(values);
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i]! - centre) ** 2;
  return total;
}

/** The sample standard deviation (divisor n - 1). Null for fewer than two values. */
export function sampleSd(values: Numbers): number | null {
  return values.length < 2 ? null : Math.sqrt(sumOfSquaredDeviations(values) / (values.length - 1));
}

/** The quantile of ascending values, interpolated linearly (Hyndman and Fan's type 7, as in NumPy). */
export function quantileOfSorted(sorted: Numbers, share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)]!;
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}

export function median(values: Numbers): number | null {
  return values.length === 0 ? null : quantileOfSorted(Float64Array.from(values).sort(), 0.5);
}
