import type { Graph, Value } from "../graph";
import { activation, layerNorm, linear } from "../graph-layers";
import { cut, join, mapTiles, tiledLinear } from "../tiles";
import { attend, attendFromSummary } from "./attention";
import { blockName, type Tower, widthOf } from "./blocks";
import type { Sequences } from "./sequences";

/** The rows after the tower's blocks. With `onlySummary`, the last block computes no other rows. */
export function transformer(
  graph: Graph,
  input: Value,
  tower: Tower,
  sequences: Sequences,
  onlySummary: boolean,
): Value {
  if (tower.depth === 0) return onlySummary ? sequences.summary(input) : input;
  let rows = input;
  for (let index = 0; index < tower.depth; index++) {
    const isCutDown = onlySummary && index === tower.depth - 1;
    rows = block(graph, rows, isCutDown ? { ...tower, tilesASide: 1 } : tower, index, sequences, isCutDown);
  }
  return rows;
}

function block(
  graph: Graph,
  input: Value,
  tower: Tower,
  index: number,
  sequences: Sequences,
  onlySummary: boolean,
): Value {
  const name = blockName(tower, index);

  function residual(half: 0 | 1, rows: Value, kept: Value, compute: (rows: Value) => Value): Value {
    const normalise = (value: Value, when: Tower["normalises"]): Value =>
      tower.normalises === when
        ? layerNorm(graph, value, `${name}.${tower.norms[half]}`, tower.epsilon)
        : value;
    let change = compute(normalise(rows, "before"));
    if (tower.scales) change = graph.op("Mul", [change, graph.weight(`${name}.${tower.scales[half]}`)]);
    return normalise(graph.op("Add", [kept, change]), "after");
  }

  const attended = residual(0, input, onlySummary ? sequences.summary(input) : input, (rows) =>
    (onlySummary ? attendFromSummary : attend)(graph, rows, tower, index, sequences),
  );
  return residual(1, attended, attended, (rows) => feedForward(graph, rows, tower, index));
}

/** The second half of the block `index`, without its norm and residual. */
export function feedForward(graph: Graph, rows: Value, tower: Tower, index: number): Value {
  const name = blockName(tower, index);
  const [widen, narrow] = [`${name}.${tower.widen}`, `${name}.${tower.narrow}`];
  const activate = (value: Value): Value => activation(graph, value, tower.activation);
  if (tower.isGated) {
    const wide = linear(graph, rows, widen);
    const [gate, value] = graph.opWithOutputs(2, "Split", [wide], { axis: 1, num_outputs: 2 });
    return linear(graph, graph.op("Mul", [activate(gate!), value!]), narrow);
  }
  const width = widthOf(graph, tower);
  const wide = tiledLinear(graph, cut(graph, rows, width, tower.tilesASide), widen);
  const activated = mapTiles([wide], ([tile]) => activate(tile!));
  return join(graph, tiledLinear(graph, activated, narrow), width);
}

/** What comes before `name` among the weights: a checkpoint with a head puts "bert." or the like there. */
export function prefixOf(graph: Graph, name: string): string {
  const found = [...graph.weights.tensors.keys()].find((key) => key === name || key.endsWith(`.${name}`));
  return found?.slice(0, -name.length) ?? "";
}
