import type { Numbers } from "./moments";

/** The values' indices in ascending order of value, and where in that order each run of equal values ends. */
export interface Ordering {
  order: Int32Array;
  tieEnds: Int32Array;
}

export function toOrdering(values: Numbers): Ordering {
  const sorted = new Float64Array(values).sort();
  const tieEnds: number[] = [];
  for (let end = 1; end <= sorted.length; end++) if (sorted[end] !== sorted[end - 1]) tieEnds.push(end);

  // Sorting numbers natively and then placing each index is far quicker than sorting with a comparator.
  const order = new Int32Array(values.length);
  const placed = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const start = firstIndexOf(sorted, values[i]!);
    order[start + placed[start]!++] = i;
  }
  return { order, tieEnds: new Int32Array(tieEnds) };
}

/** Ranks from 1, with tied values sharing their average rank. */
export function averageRanks(values: Numbers): Float64Array {
  const { order, tieEnds } = toOrdering(values);
  const ranks = new Float64Array(values.length);
  let start = 0;
  for (const end of tieEnds) {
    for (let place = start; place < end; place++) ranks[order[place]!] = (start + 1 + end) / 2;
    start = end;
  }
  return ranks;
}

/** The rank that `averageRanks` gives one of the values, without ranking the rest. */
export function rankAmong(value: number, values: number[]): number {
  const below = values.filter((other) => other < value).length;
  return below + (values.filter((other) => other === value).length + 1) / 2;
}

function firstIndexOf(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
