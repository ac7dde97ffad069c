import type { Graph } from "../graph";
import { blockName, type Tower } from "./blocks";
import { areTilesWorthIt } from "./tile-trial";

/** With fewer, sixteen tiles spend more time on fetching their larger weights than they save. */
const LEAST_ROWS_FOR_SIXTEEN_TILES = 3000;

/** The tower as this machine computes it fastest, for runs of about `rows` tokens. */
export async function tileIfFaster(graph: Graph, tower: Tower, rows: number): Promise<Tower> {
  if (graph.target.device !== "cpu" || tower.depth === 0 || tower.isGated) return tower;
  const tilesASide = rows < LEAST_ROWS_FOR_SIXTEEN_TILES ? 2 : 4;
  // The trial always cuts both widths in four.
  const widths = graph.shapeOf(`${blockName(tower, 0)}.${tower.widen}.weight`);
  const divides = tower.heads % tilesASide === 0 && widths.every((width) => width % 4 === 0);
  return divides && (await areTilesWorthIt(graph.weights, tower)) ? { ...tower, tilesASide } : tower;
}
