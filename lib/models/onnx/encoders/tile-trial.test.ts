import { beforeEach, expect, test, vi } from "vitest";
import { log } from "@/lib/platform/log";
import { encodeSafetensors, seededTensors, writeModelFolder } from "@/test-support/models/write-model";
import { scratchFolder } from "@/test-support/scratch";
import { loadedSizes } from "../session";
import { openWeights } from "../weights";
import { BLOCKS, describeTower } from "./blocks";
import { areTilesWorthIt } from "./tile-trial";

const tower = describeTower(BLOCKS.vit, "", {});

const logged = vi.spyOn(log, "info").mockImplementation(() => {});
beforeEach(() => {
  logged.mockClear();
  vi.stubEnv("COMPOUNDLAB_MODEL_MEMORY_GB", "10");
});

function firstBlock(width) {
  const tensors = seededTensors({
    "encoder.layer.0.attention.output.dense.weight": [width, 4],
    "encoder.layer.0.intermediate.dense.weight": [16, width],
    "encoder.layer.0.output.dense.weight": [width, 16],
  });
  const folder = writeModelFolder(scratchFolder(), { "model.safetensors": encodeSafetensors(tensors) });
  return openWeights({ model: "tiny", folder, paths: ["model.safetensors"] });
}

test("a width is timed once, and the trial leaves nothing loaded", async () => {
  const weights = await firstBlock(768);
  const [verdict] = await Promise.all([areTilesWorthIt(weights, tower), areTilesWorthIt(weights, tower)]);
  expect(await areTilesWorthIt(weights, tower)).toBe(verdict);
  expect(logged).toHaveBeenCalledOnce();
  const [{ speedUp }] = logged.mock.calls[0];
  expect(speedUp).toBeGreaterThan(0);
  expect(verdict).toBe(speedUp >= 1.08);
  expect(loadedSizes()).toEqual([]);
});

test("a model that lacks a weight does not fail the next of its width", async () => {
  const weights = await firstBlock(772);
  await expect(areTilesWorthIt(weights, { ...tower, narrow: "other" })).rejects.toThrow("lack");
  await areTilesWorthIt(weights, tower);
  expect(logged).toHaveBeenCalledOnce();
});

test("there is no trial for a narrow model, or where tiles would not fit the memory", async () => {
  expect(await areTilesWorthIt(await firstBlock(384), tower)).toBe(false);
  const weights = await firstBlock(1024);
  const tensors = new Map([...weights.tensors, ["over 2 GB", { shape: [501, 1e6] }]]);
  expect(await areTilesWorthIt({ ...weights, tensors }, tower)).toBe(false);
  vi.stubEnv("COMPOUNDLAB_MODEL_MEMORY_GB", "8.6");
  expect(await areTilesWorthIt(weights, tower)).toBe(false);
  expect(logged).not.toHaveBeenCalled();
});
