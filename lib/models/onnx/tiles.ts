// Winograd's form of Strassen's algorithm: the product of two matrices from seven products of their quarters,
// not eight. The sums of the weights' quarters are constants, which onnxruntime computes when it loads the graph.
import type { Graph, Value } from "./graph";
import { biasOf, product } from "./graph-layers";

/** A matrix whole, or its quarters row by row. */
export type Tiles = Value | Quarters;
type Quarters = [Tiles, Tiles, Tiles, Tiles];

/** A bias whole, or its halves. */
type Bias = Value | [Bias, Bias];

/** How many tiles a matrix has along each side. Both of its sides must be multiples of that. */
export type Side = 1 | 2 | 4;

/** Rows are dealt out in turn, because the tiles then lie side by side in memory and one copy parts them. */
export function cut(graph: Graph, rows: Value, width: number, side: Side): Tiles {
  if (side === 1) return rows;
  return nest(split(graph, toBand(graph, rows, side * width, side), 1, side * side), side);
}

/** Reshapes to a tile's height. Without a name for that, onnxruntime takes seconds to plan its buffers. */
export function toBand(graph: Graph, value: Value, width: number, side: Side): Value {
  const band = graph.reshape(value, [-1, width]);
  graph.declareShape(band, [`rows / ${side}`, width]);
  return band;
}

/** Undoes `cut`. */
export function join(graph: Graph, tiles: Tiles, width: number): Value {
  if (isWhole(tiles)) return tiles;
  return graph.reshape(graph.op("Concat", gridOf(tiles).flat(), { axis: 1 }), [-1, width]);
}

/** Makes each tile from those at its place in `matrices`, which are all cut alike. */
export function mapTiles<Parts extends Tiles | Bias>(
  matrices: Parts[],
  make: (tiles: Value[]) => Value,
): Parts {
  const first: Tiles | Bias = matrices[0]!;
  if (typeof first === "string") return make(matrices as Value[]) as Parts;
  return first.map((_, index) =>
    mapTiles(
      matrices.map((matrix) => matrix[index]!),
      make,
    ),
  ) as Parts;
}

/** PyTorch's linear layer `name`. The result is cut as `rows` is. */
export function tiledLinear(graph: Graph, rows: Tiles, name: string): Tiles {
  const side = gridOf(rows).length;
  const [outputs, inputs] = graph.shapeOf(`${name}.weight`) as [number, number];
  graph.countDerivedFloats(outputs * inputs * ((7 / 4) ** Math.log2(side) - 1));
  const bands = split(graph, graph.weight(`${name}.weight`), 0, side);
  const weights = bands.flatMap((band) => split(graph, band, 1, side));
  const halve = (bias: Value, parts: number): Bias =>
    parts === 1 ? bias : (split(graph, bias, 0, 2).map((half) => halve(half, parts / 2)) as Bias);
  const bias = biasOf(graph, name);
  return multiply(graph, rows, nest(weights, side), bias && halve(bias, side));
}

/** `rows` times the transpose of `weights`, plus `bias`. The short names are the textbooks'. */
function multiply(graph: Graph, rows: Tiles, weights: Tiles, bias?: Bias): Tiles {
  if (isWhole(rows)) return product(graph, rows, weights as Value, bias as Value | undefined);
  const add = <Parts extends Tiles | Bias>(a: Parts, b: Parts): Parts =>
    mapTiles([a, b], (pair) => graph.op("Add", pair));
  const subtract = <Parts extends Tiles | Bias>(a: Parts, b: Parts): Parts =>
    mapTiles([a, b], (pair) => graph.op("Sub", pair));
  const [a11, a12, a21, a22] = rows;
  const [b11, b21, b12, b22] = weights as Quarters;
  const halves = bias as [Bias, Bias] | undefined;

  const s1 = add(a21, a22);
  const s2 = subtract(s1, a11);
  const t1 = subtract(b12, b11);
  const t2 = subtract(b22, t1);
  // p1 goes into every quarter and p5 into the two on the right, so these two can carry the bias.
  const p1 = multiply(graph, a11, b11, halves?.[0]);
  const p5 = multiply(graph, s1, t1, halves && subtract(halves[1], halves[0]));
  const u2 = add(p1, multiply(graph, s2, t2));
  const u3 = add(u2, multiply(graph, subtract(a11, a21), subtract(b22, b12)));
  return [
    add(p1, multiply(graph, a12, b21)),
    add(add(u2, p5), multiply(graph, subtract(a12, s2), b22)),
    add(u3, multiply(graph, a22, subtract(b21, t2))),
    add(u3, p5),
  ];
}

function isWhole(tiles: Tiles): tiles is Value {
  return typeof tiles === "string";
}

function split(graph: Graph, value: Value, axis: number, parts: number): Value[] {
  return parts === 1 ? [value] : graph.opWithOutputs(parts, "Split", [value], { axis, num_outputs: parts });
}

/** From `side` × `side` tiles, row by row. */
function nest(tiles: Value[], side: number, size = side, corner = 0): Tiles {
  if (size === 1) return tiles[corner]!;
  const half = size / 2;
  const offsets = [0, half, half * side, half * side + half];
  return offsets.map((offset) => nest(tiles, side, half, corner + offset)) as Quarters;
}

function gridOf(tiles: Tiles): Value[][] {
  if (isWhole(tiles)) return [[tiles]];
  const beside = (left: Tiles, right: Tiles): Value[][] =>
    gridOf(left).map((row, index) => [...row, ...gridOf(right)[index]!]);
  return [...beside(tiles[0], tiles[1]), ...beside(tiles[2], tiles[3])];
}
