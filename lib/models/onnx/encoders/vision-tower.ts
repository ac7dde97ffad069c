import type { Size } from "../../pixels/resample";
import type { Graph, Value } from "../graph";
import { biasOf, product } from "../graph-layers";
import type { Tower } from "./blocks";
import { PICTURES_A_CALL, type RunSize } from "./picture-runs";
import { evenSequences, interleavedSequences, type Sequences } from "./sequences";
import { tileIfFaster } from "./tiling";

/** More would gain no speed, and attention holds all its scores at once. */
const ROWS_A_RUN = { cpu: 3200, cuda: 6400 };

export interface PatchNames {
  projection: string;
  classToken: string;
  positions: string;
}

/** `batch` is pictures × length × width. */
export interface PatchTokens {
  batch: Value;
  length: number;
  width: number;
}

export const VIT_PATCHES: PatchNames = {
  projection: "embeddings.patch_embeddings.projection",
  classToken: "embeddings.cls_token",
  positions: "embeddings.position_embeddings",
};

export function pixelInput(graph: Graph, { width, height }: Size): Value {
  return graph.input("pixels", "float32", ["pictures", 3, height, width]);
}

/** `patches` is pictures × patches × width. */
export function cutIntoPatches(
  graph: Graph,
  size: Size,
  projection: string,
): { patches: Value; width: number; grid: readonly [number, number] } {
  const [width, , ...strides] = graph.shapeOf(`${projection}.weight`) as [number, number, number, number];
  const grid = [Math.floor(size.height / strides[0]), Math.floor(size.width / strides[1])] as const;
  let pixels = pixelInput(graph, size);
  // As a convolution does, leave out an edge that is too narrow for a patch.
  if (size.height % strides[0] !== 0) pixels = graph.slice(pixels, 2, 0, grid[0] * strides[0]);
  if (size.width % strides[1] !== 0) pixels = graph.slice(pixels, 3, 0, grid[1] * strides[1]);
  // The convolution's windows do not overlap, so it is one product, and that is faster.
  const squares = graph.reshape(pixels, [0, 3, grid[0], strides[0], grid[1], strides[1]]);
  const byPatch = graph.op("Transpose", [squares], { perm: [0, 2, 4, 1, 3, 5] });
  const weights = graph.op("Flatten", [graph.weight(`${projection}.weight`)]);
  const bias = biasOf(graph, projection);
  const rows = product(graph, graph.op("Flatten", [byPatch], { axis: 3 }), weights, bias);
  const patches = graph.reshape(rows, [-1, grid[0] * grid[1], width]);
  return { patches, width, grid };
}

/** Each picture's class token and patches, with their positions added. */
export function embedPatches(graph: Graph, size: Size, prefix: string, names: PatchNames): PatchTokens {
  const { patches, width, grid } = cutIntoPatches(graph, size, prefix + names.projection);

  // The class token is the same for all pictures, so it comes in with the positions, onto a row of zeros.
  const positions = graph.reshape(graph.weight(prefix + names.positions), [-1, width]);
  const learntSide = Math.sqrt(graph.shapeOf(prefix + names.positions).at(-2)! - 1);
  const classToken = graph.reshape(graph.weight(prefix + names.classToken), [1, width]);
  const added = graph.op(
    "Concat",
    [
      graph.op("Add", [graph.slice(positions, 0, 0, 1), classToken]),
      stretchPositions(graph, graph.slice(positions, 0, 1), learntSide, grid, width),
    ],
    { axis: 0 },
  );
  const batch = graph.op("Add", [graph.op("Pad", [patches, graph.ints([0, 1, 0, 0, 0, 0])]), added]);
  return { batch, length: 1 + grid[0] * grid[1], width };
}

/** Lays out pictures as suits the tower, in tiles where this machine gains by them. */
export async function planPictureRuns(
  graph: Graph,
  { batch, length, width }: PatchTokens,
  whole: Tower,
): Promise<{ rows: Value; sequences: Sequences; tower: Tower; runSize: RunSize }> {
  const { device } = graph.target;
  // A power of two divides a call's pictures, and from four on it can be dealt out to any tiles.
  const usual = Math.max(
    1,
    Math.min(2 ** Math.round(Math.log2(ROWS_A_RUN[device] / length)), PICTURES_A_CALL[device]),
  );
  const tower = usual < 4 ? whole : await tileIfFaster(graph, whole, usual * length);
  const multiple = tower.tilesASide;
  const sequences =
    multiple === 1
      ? evenSequences(graph, length, width)
      : interleavedSequences(graph, length, width, multiple);
  return {
    rows: sequences.toRows(batch),
    sequences,
    tower,
    runSize: { usual, multiple, usesResizePool: device === "cuda" },
  };
}

/** DINOv2 learnt its positions on larger pictures than its processor makes. */
function stretchPositions(
  graph: Graph,
  rows: Value,
  side: number,
  grid: readonly [number, number],
  width: number,
): Value {
  if (grid[0] === side && grid[1] === side) return rows;
  const maps = graph.reshape(graph.op("Transpose", [rows]), [1, width, side, side]);
  const stretched = graph.op("Resize", [maps, "", "", graph.ints([1, width, ...grid])], { mode: "cubic" });
  return graph.op("Transpose", [graph.reshape(stretched, [width, -1])]);
}
