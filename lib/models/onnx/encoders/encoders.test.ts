import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { loadSharp } from "@/lib/platform/pictures";
import { compareWithPython, readRecordings, recordedPath } from "@/test-support/models/compare-encoders";
import { makePictures } from "@/test-support/models/encoder-inputs";
import { TINY_ENCODERS, writeTinyEncoder } from "@/test-support/models/tiny-encoders";
import { DEPTH, WIDE, WIDTH } from "@/test-support/models/tiny-encoder-shapes";
import { writeModelFolder } from "@/test-support/models/write-model";
import { scratchFolder } from "@/test-support/scratch";
import { loadedSizes, releaseSessions } from "../session";
import { loadClip } from "./load-clip";
import { loadFlava } from "./load-flava";
import { loadImageEncoder } from "./load-image-encoder";
import { loadTextEncoder } from "./load-text-encoder";
import { areTilesWorthIt } from "./tile-trial";

// The trial would never choose tiles for a tiny model.
vi.mock("./tile-trial", () => ({ areTilesWorthIt: vi.fn(async () => false) }));

const RECORDINGS = readRecordings(recordedPath("tiny.json"));
const quiet = () => {};
const tiny = (name) => writeTinyEncoder(scratchFolder(), name);
const closeTo = (vector) => Array.from(vector, (value) => expect.closeTo(value, 4));

afterEach(() => void vi.mocked(areTilesWorthIt).mockResolvedValue(false));

function withWeights(name, path, content) {
  const folder = tiny(name);
  rmSync(join(folder, "model.safetensors"));
  return writeModelFolder(folder, { [path]: content });
}
const exported = (name) => withWeights(name, "model.onnx", readFileSync(recordedPath(`${name}.onnx`)));

// Far stricter than a cosine of 0.999, which random weights could reach with a layer left out.
// Pictures get more room, since another processor may round a few pixels differently in making them.
async function expectPythonsVectors(folder, name, cases?) {
  const recording = RECORDINGS[name];
  for (const which of cases ?? Object.keys(recording.cases)) {
    const { greatestError } = await compareWithPython(folder, recording, [which]);
    expect(greatestError, which).toBeLessThan(recording.kind === "text" || which === "texts" ? 1e-5 : 1e-3);
  }
}

describe("gives the vectors of Python transformers", () => {
  test.each(Object.keys(TINY_ENCODERS))("%s", (name) => expectPythonsVectors(tiny(name), name));

  test("from an exported text encoder", () =>
    expectPythonsVectors(exported("bert"), "bert", ["mean", "cls"]));

  test.each(["vit", "resnet"])("from an exported %s", (name) => expectPythonsVectors(exported(name), name));

  test("from pytorch_model.bin", () =>
    expectPythonsVectors(
      withWeights("clip", "pytorch_model.bin", readFileSync(recordedPath("clip.bin"))),
      "clip",
    ));
});

describe("gives them in tiles too", () => {
  beforeEach(() => void vi.mocked(areTilesWorthIt).mockClear().mockResolvedValue(true));

  const totalLoaded = () => loadedSizes().reduce((sum, size) => sum + size, 0);

  test.each(["bert", "xlm-roberta", "camembert", "distilbert", "mpnet", "vit", "dinov2", "clip"])(
    "%s",
    async (name) => {
      const sizes = [];
      for (const isTiled of [true, false]) {
        await releaseSessions();
        vi.mocked(areTilesWorthIt).mockResolvedValue(isTiled);
        await expectPythonsVectors(tiny(name), name);
        sizes.push(totalLoaded());
      }
      expect(sizes[0]).toBeGreaterThan(sizes[1]);
    },
  );

  // Where only the class token is wanted, the last block is not tiled.
  test.each([
    ["four", { height: 32, width: 32 }, "mean", DEPTH * (7 / 4 - 1)],
    ["sixteen", { height: 112, width: 112 }, "mean", DEPTH * (49 / 16 - 1)],
    ["sixteen", { height: 115, width: 123 }, "cls", (DEPTH - 1) * (49 / 16 - 1)],
  ])("in %s, for any number of pictures of %o, pooled by %s", async (_, size, pooling, addedBlocks) => {
    const config = { ...TINY_ENCODERS.vit[0], num_attention_heads: 4 };
    const folder = writeModelFolder(tiny("vit"), {
      "config.json": config,
      "preprocessor_config.json": { size },
    });
    const pictures = await makePictures();
    await releaseSessions();
    const tiled = await loadImageEncoder(folder, { pooling }, quiet);
    vi.mocked(areTilesWorthIt).mockResolvedValue(false);
    const expected = await (await loadImageEncoder(folder, { pooling }, quiet)).embedPictures(pictures);
    const [tiledBytes, wholeBytes] = loadedSizes();
    expect(tiledBytes - wholeBytes).toBe(addedBlocks * 4 * WIDTH * (4 * WIDTH + 2 * WIDE));
    for (const count of [1, 2, 3, 5, 19, 51]) {
      const places = Array.from({ length: count }, (_, place) => (place + 3) % pictures.length);
      const vectors = await tiled.embedPictures(places.map((place) => pictures[place]));
      expect(vectors.map((vector) => [...vector])).toEqual(places.map((place) => closeTo(expected[place])));
    }
  });

  test("but not for pictures of so many tokens that four would crowd the memory", async () => {
    await loadImageEncoder(
      writeModelFolder(tiny("vit"), { "preprocessor_config.json": { size: 296 } }),
      { pooling: "cls" },
      quiet,
    );
    expect(areTilesWorthIt).not.toHaveBeenCalled();
  });
});

test.each([false, true])(
  "a text's vector does not depend on the others in its batch (tiles: %s)",
  async (isTiled) => {
    vi.mocked(areTilesWorthIt).mockResolvedValue(isTiled);
    const encoders = [
      await loadTextEncoder(tiny("mpnet"), { pooling: "mean" }, quiet),
      await loadClip(tiny("clip"), quiet),
    ];
    const batches = fc.array(fc.string({ unit: "grapheme", maxLength: 200, size: "max" }), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...encoders), batches, async (encoder, texts) => {
        const together = await encoder.embedTexts(texts);
        expect(together).toHaveLength(texts.length);
        for (const [index, text] of texts.entries())
          expect([...together[index]]).toEqual(closeTo((await encoder.embedTexts([text]))[0]));
      }),
      { numRuns: 20 },
    );
  },
);

test("a broken picture fails alone", async () => {
  const [first, second] = await makePictures();
  const failure = { failed: expect.stringContaining("cannot be read") };
  const broken = [first.subarray(0, 5000), Buffer.from("No picture"), Buffer.alloc(0)];

  const encoder = await loadImageEncoder(tiny("vit"), { pooling: "cls" }, quiet);
  const alone = await encoder.embedPictures([first, second]);
  const among = await encoder.embedPictures([broken[0], first, ...broken, ...broken, second]);
  expect([among[0], ...among.slice(2, 8)]).toEqual(Array(7).fill(failure));
  expect([[...among[1]], [...among[8]]]).toEqual(alone.map(closeTo));

  const flava = await loadFlava(tiny("flava"), quiet);
  const pair = { text: "flea market", picture: second };
  expect(await flava.embedPairs([{ text: "other", picture: broken[0] }, pair])).toEqual([
    failure,
    ...(await flava.embedPairs([pair])),
  ]);
});

test("an edge that is too narrow for a patch is left out", async () => {
  const sharp = await loadSharp();
  const [picture] = await makePictures();
  const scaled = await sharp(picture).resize(39, 35, { fit: "fill" }).png().toBuffer();
  const cropped = await sharp(scaled).extract({ left: 0, top: 0, width: 32, height: 32 }).toBuffer();
  const embed = async (size, input) => {
    const folder = writeModelFolder(tiny("vit"), { "preprocessor_config.json": { size } });
    return (await (await loadImageEncoder(folder, { pooling: "cls" }, quiet)).embedPictures([input]))[0];
  };
  expect([...(await embed({ width: 39, height: 35 }, scaled))]).toEqual(closeTo(await embed(32, cropped)));
});

test("a picture that is too long to scale fails alone", async () => {
  const sharp = await loadSharp();
  const line = (height) =>
    sharp({ create: { width: 1, height, channels: 3, background: "red" } })
      .png()
      .toBuffer();
  const encoder = await loadImageEncoder(tiny("vit"), { pooling: "cls" }, quiet);
  const [short, longest, tooLong] = await encoder.embedPictures(
    await Promise.all([1, 65_535, 65_536].map(line)),
  );
  expect([...longest]).toEqual(closeTo(short));
  expect(tooLong).toEqual({ failed: "The picture is over 65,535 pixels long." });
});

test("says why a model will not do", async () => {
  const text = (folder, layer?) => loadTextEncoder(folder, { pooling: "mean", layer }, quiet);
  const image = (folder) => loadImageEncoder(folder, { pooling: "cls" }, quiet);
  const changed = (name, files) => writeModelFolder(tiny(name), files);

  await expect(text(tiny("bert"), 3)).rejects.toThrow("no layer 3. Choose from 0, the embeddings, to 2");
  await expect(text(exported("bert"), 1)).rejects.toThrow("gives only its last layer");
  await expect(text(tiny("clip"))).rejects.toThrow("its type is clip, and this method needs bert");
  await expect(loadClip(tiny("flava"), quiet)).rejects.toThrow("has no tokenizer.json");
  await expect(text(changed("bert", { "config.json": "{" }))).rejects.toThrow("Could not read config.json");
  await expect(
    text(changed("bert", { "config.json": { model_type: "bert", position_embedding_type: "relative_key" } })),
  ).rejects.toThrow("relative positions");
  await expect(
    text(withWeights("bert", "model.onnx", readFileSync(recordedPath("vit.onnx")))),
  ).rejects.toThrow("goes from pixel_values");
  await expect(text(withWeights("bert", "pytorch_model.bin", "Something else"))).rejects.toThrow(
    "no checkpoint",
  );
  await expect(image(changed("vit", { "preprocessor_config.json": { resample: 0 } }))).rejects.toThrow(
    "resample is missing or not supported",
  );
});
