import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeSafetensors, seededTensors, writeModelFolder } from "@/test-support/models/write-model";
import { scratchFolder } from "@/test-support/scratch";
import { Graph } from "./graph";
import { openSession } from "./session";
import { cut, join, tiledLinear } from "./tiles";
import { openWeights } from "./weights";

test("a linear layer in tiles gives the plain sums of products", async () => {
  const size = fc.integer({ min: 1, max: 5 });
  const cases = fc.tuple(fc.constantFrom(1, 2, 4), fc.tuple(size, size, size), fc.boolean(), fc.nat());
  await fc.assert(
    fc.asyncProperty(cases, async ([side, sizes, hasBias, seed]) => {
      const [height, inputs, outputs] = sizes.map((length) => side * length);
      const { rows, ...layer } = seededTensors(
        {
          rows: [height, inputs],
          "layer.weight": [outputs, inputs],
          ...(hasBias && { "layer.bias": [outputs] }),
        },
        seed,
      );
      const folder = writeModelFolder(scratchFolder(), { "model.safetensors": encodeSafetensors(layer) });
      const graph = new Graph(await openWeights({ model: "tiny", folder, paths: ["model.safetensors"] }));
      const tiles = cut(graph, graph.input("rows", "float32", ["height", inputs]), inputs, side);
      graph.output("result", join(graph, tiledLinear(graph, tiles, "layer"), outputs));
      const session = await openSession({ model: "tiny", revision: String(seed), graph: graph.build() });
      const { result } = await session.run({ rows: { data: rows.values, dims: rows.shape } });
      await session.release();

      const expected = Array.from({ length: height * outputs }, (_, cell) => {
        const [row, output] = [Math.floor(cell / outputs), cell % outputs];
        let sum = layer["layer.bias"]?.values[output] ?? 0;
        for (let input = 0; input < inputs; input++)
          sum += rows.values[row * inputs + input] * layer["layer.weight"].values[output * inputs + input];
        return expect.closeTo(sum, 4);
      });
      expect(result.dims).toEqual([height, outputs]);
      expect([...result.data]).toEqual(expected);
    }),
    { numRuns: 40 },
  );
});
