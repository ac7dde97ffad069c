/** Null if either vector is all zeros. */
export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number | null {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    product += a[i]! * b[i]!;
    squaresA += a[i]! ** 2;
    squaresB += b[i]! ** 2;
  }
  return squaresA === 0 || squaresB === 0 ? null : product / Math.sqrt(squaresA * squaresB);
}

export type SparseVector = ReadonlyMap<string, number>;

export function sparseCosine(a: SparseVector, b: SparseVector): number | null {
  const keys = [...new Set([...a.keys(), ...b.keys()])];
  return cosine(
    keys.map((key) => a.get(key) ?? 0),
    keys.map((key) => b.get(key) ?? 0),
  );
}
