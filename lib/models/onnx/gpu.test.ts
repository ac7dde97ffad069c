// The code paths for CUDA. Without a GPU their graphs run on onnxruntime's CPU provider.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { InferenceSession } from "onnxruntime-node";
import sharp from "sharp";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { Random } from "@/lib/stats/random";
import { compareWithPython, readRecordings, recordedPath } from "@/test-support/models/compare-encoders";
import { makePictures } from "@/test-support/models/encoder-inputs";
import { expectRecordedChat, largestDifference } from "@/test-support/models/expect-recorded-chat";
import recordedChat from "@/test-support/models/recorded/chat.json";
import { tinyChatModel, tinyVisionChatModel } from "@/test-support/models/tiny-chat";
import { writeTinyEncoder } from "@/test-support/models/tiny-encoders";
import { paintingOf, PUBLISHED_STRENGTHS, sweepAll } from "@/test-support/paintings";
import { scratchFolder } from "@/test-support/scratch";
import { TINY_DIFFUSION, TINY_SD_TURBO, TINY_SDXL_TURBO } from "@/test-support/tiny-diffusion";
import { checkCuda, getCudaState } from "./cuda";
import { loadImageModel } from "./diffusion/load-image-model";
import { loadImageEncoder } from "./encoders/load-image-encoder";
import { loadTextEncoder } from "./encoders/load-text-encoder";
import { Graph } from "./graph";
import { loadChatModel } from "./language/chat-model";
import { drawToken } from "./language/logits";
import { INVALID_TOKEN, writeSampling } from "./language/sampling-graph";
import { loadedSizes, openSession, releaseSessions } from "./session";

vi.mock("./cuda", async (importOriginal) => ({ ...(await importOriginal()), getCudaState: vi.fn() }));

const RECORDINGS = readRecordings(recordedPath("tiny.json"));
const hasGpu = (await checkCuda()).works;
const createSession = InferenceSession.create.bind(InferenceSession);
const createSpy = vi.spyOn(InferenceSession, "create");
const runSpy = vi.spyOn(InferenceSession.prototype, "run");
const ignoreProgress = () => {};
const loadChat = (directory) => loadChatModel(directory, ignoreProgress);
const loadBert = (directory = writeTinyEncoder(scratchFolder(), "bert")) =>
  loadTextEncoder(directory, { pooling: "mean" }, ignoreProgress);

function loadOnCpu(load) {
  vi.mocked(getCudaState).mockResolvedValueOnce({ works: false, hasDriver: false, reason: "No driver." });
  return load();
}

beforeEach(async () => {
  await releaseSessions();
  vi.stubEnv("COMPOUNDLAB_GPU_MEMORY_GB", "24");
  vi.stubEnv("NVIDIA_TF32_OVERRIDE", undefined);
  vi.mocked(getCudaState).mockResolvedValue({ works: true });
  createSpy.mockImplementation((graph, options) =>
    createSession(graph, hasGpu ? options : { ...options, executionProviders: ["cpu"] }),
  );
});

describe("encoders", () => {
  test.each([
    ["fp32", 1e-3],
    ["fp16", 1e-2],
  ])("agree with Python in %s", async (precision, tolerance) => {
    vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", precision);
    for (const name of ["bert", "mpnet", "dinov2", "resnet", "clip", "flava"]) {
      const { greatestError } = await compareWithPython(
        writeTinyEncoder(scratchFolder(), name),
        RECORDINGS[name],
      );
      expect(greatestError, name).toBeLessThan(tolerance);
    }
  });

  test("resize many images in other processes, in order, and an unreadable one fails alone", async () => {
    const directory = writeTinyEncoder(scratchFolder(), "vit");
    const load = () => loadImageEncoder(directory, { pooling: "cls" }, ignoreProgress);
    const distinct = [...(await makePictures()), Buffer.from("not an image")];
    const expected = (await (await loadOnCpu(load)).embedPictures(distinct)).map((outcome) =>
      outcome.failed ? outcome : Array.from(outcome, (value) => expect.closeTo(value, 4)),
    );
    const outcomes = await (await load()).embedPictures(Array(4).fill(distinct).flat());
    expect(outcomes.map((outcome) => (outcome.failed ? outcome : [...outcome]))).toEqual(
      Array(4).fill(expected).flat(),
    );
  });
});

describe("the decoder", () => {
  test.each(["llama", "llama3", "qwen2"])("of a tiny %s agrees with Python", async (variant) => {
    await expectRecordedChat(await loadChat(tinyChatModel(variant)), recordedChat[variant]);
  });

  test("scores an image as on the CPU", async () => {
    const load = () => loadChat(tinyVisionChatModel());
    const questions = (await makePictures()).slice(0, 2).map((picture) => ({ text: "Is it?", picture }));
    const expected = await (await loadOnCpu(load)).weighAnswers(questions, ["yes", "no"]);
    const actual = await (await load()).weighAnswers(questions, ["yes", "no"]);
    expect(
      largestDifference(
        actual,
        expected.map(({ probabilities }) => probabilities),
      ),
    ).toBeLessThan(1e-6);
  });

  // The smaller budget holds one sequence, so that long replies take several runs.
  test.each(["24", "0.0001"])("samples the CPU's replies with %s GB", async (gigabytes) => {
    vi.stubEnv("COMPOUNDLAB_GPU_MEMORY_GB", gigabytes);
    const [onCpu, onGpu] = [
      await loadOnCpu(() => loadChat(tinyChatModel())),
      await loadChat(tinyChatModel()),
    ];
    const request = fc.record({
      text: fc
        .tuple(fc.constantFrom("", "Define the noun "), fc.string({ maxLength: 20 }))
        .map((parts) => parts.join("")),
      seed: fc.nat(5),
      temperature: fc.constantFrom(0, 0.3, 1),
      mostTokens: fc.constantFrom(1, 2, 20, 140),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(request, { maxLength: 9 }), async (requests) => {
        expect(await onGpu.reply(requests)).toEqual(await onCpu.reply(requests));
      }),
      { numRuns: 6, seed: 1 },
    );
  });

  test("samples a batch in one run, whose inputs do not include a key-value cache", async () => {
    const model = await loadChat(tinyChatModel());
    runSpy.mockClear();
    await model.reply(["a", "b"].map((text) => ({ text, seed: 0, temperature: 1, mostTokens: 50 })));
    expect(runSpy).toHaveBeenCalledOnce();
    const inputBytes = Object.values(runSpy.mock.calls[0][0]).reduce(
      (sum, { data }) => sum + data.byteLength,
      0,
    );
    expect(inputBytes).toBeLessThan(2000);
  });

  test("samples as drawToken does across blocks of the vocabulary, and detects NaN", async () => {
    const [rowCount, size] = [200, 700];
    const graph = new Graph({ model: "sampler", tensors: new Map() });
    const inputs = [size, 1, 1].map((width, index) =>
      graph.input(`input${index}`, "float32", [rowCount, width]),
    );
    graph.output("ids", writeSampling(graph, inputs[0], size, inputs[1], inputs[2]), "int32");
    const session = await openSession({ model: "sampler", revision: "1", graph: graph.build() });
    const random = new Random(1);
    const logits = Float32Array.from({ length: rowCount * size }, (_, index) =>
      index < size ? NaN : 3 * random.normal(),
    );
    const { ids } = await session.run({
      input0: { data: logits, dims: [rowCount, size] },
      input1: { data: new Float32Array(rowCount).fill(1 / 0.8), dims: [rowCount, 1] },
      input2: {
        data: Float32Array.from({ length: rowCount }, (_, row) => new Random(row).uniform()),
        dims: [rowCount, 1],
      },
    });
    const expected = Array.from({ length: rowCount }, (_, row) =>
      row === 0
        ? INVALID_TOKEN
        : drawToken(logits.subarray(row * size, (row + 1) * size), 0.8, new Random(row)),
    );
    expect([...ids.data]).toEqual(expected);
  });
});

describe("a sweep in batches", () => {
  const source = readFileSync(join(TINY_DIFFUSION, "source.png"));

  test.each([
    ["a Turbo model", TINY_SDXL_TURBO, {}],
    ["guidance and different step counts", TINY_SD_TURBO, { steps: 10, guidance: 3 }],
  ])("gives the CPU's images with %s", async (_, directory, settings) => {
    const load = () => loadImageModel(directory, ignoreProgress);
    async function generateSweep(model) {
      runSpy.mockClear();
      const outcomes = await sweepAll(model, "a market", source, PUBLISHED_STRENGTHS, {
        seed: 7,
        ...settings,
      });
      const images = await Promise.all(
        outcomes.map((outcome) => sharp(paintingOf(outcome).picture).raw().toBuffer()),
      );
      return { levels: Buffer.concat(images), runCount: runSpy.mock.calls.length };
    }
    const [expected, actual] = [
      await generateSweep(await loadOnCpu(load)),
      await generateSweep(await load()),
    ];
    expect(actual.levels).toHaveLength(expected.levels.length);
    expect(actual.levels.filter((level, index) => Math.abs(level - expected.levels[index]) > 1)).toHaveLength(
      0,
    );
    expect(actual.runCount).toBeLessThan(0.6 * expected.runCount);
  });
});

describe("precision", () => {
  test("below fp32 is part of the revision", async () => {
    const directory = writeTinyEncoder(scratchFolder(), "bert");
    const { revision } = await loadOnCpu(() => loadBert(directory));
    for (const [precision, suffix] of [
      ["tf32", "+tf32"],
      ["fp16", "+fp16"],
      ["fp32", ""],
    ]) {
      vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", precision);
      expect(await loadBert(directory)).toMatchObject({ device: "cuda", revision: revision + suffix });
      expect(process.env.NVIDIA_TF32_OVERRIDE).toBe(precision === "fp32" ? "0" : undefined);
    }
  });

  test("an overflow in fp16 is an error, and never a result", async () => {
    const directory = writeTinyEncoder(scratchFolder(), "bert");
    const path = join(directory, "model.safetensors");
    const file = readFileSync(path);
    for (let offset = 8 + file.readUInt32LE(0); offset < file.length; offset += 4)
      file.writeFloatLE(1e6 * file.readFloatLE(offset), offset);
    writeFileSync(path, file);
    vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", "fp16");
    await expect((await loadBert(directory)).embedTexts(["the market"])).rejects.toThrow(/overflow in fp16/);
  });

  test("fp16 is not claimed for an exported graph", async () => {
    vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", "fp16");
    expect((await loadImageModel(TINY_SD_TURBO, ignoreProgress)).revision).toMatch(/\+tf32$/);
  });
});

test("each device has its own memory budget, and fp16 halves the weights", async () => {
  await loadOnCpu(loadBert);
  const [bytes] = loadedSizes();
  vi.stubEnv("COMPOUNDLAB_MODEL_MEMORY_GB", String(bytes / 1e9));
  vi.stubEnv("COMPOUNDLAB_GPU_MEMORY_GB", String((2 * bytes) / 1e9));
  await loadBert();
  expect(loadedSizes()).toEqual([bytes, bytes]);
  vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", "fp16");
  await loadBert();
  expect(loadedSizes()).toEqual([bytes, bytes / 2]);
});

describe("a fallback to the CPU", () => {
  test("after a failure on CUDA computes in fp32 and gives the reason", async () => {
    vi.stubEnv("COMPOUNDLAB_GPU_PRECISION", "fp16");
    createSpy.mockRejectedValueOnce(new Error("out of memory"));
    const model = await loadChat(tinyChatModel());
    expect(model).toMatchObject({
      device: "cpu",
      revision: expect.not.stringContaining("+"),
      cpuFallbackReason: expect.stringContaining("out of memory"),
    });
    await expectRecordedChat(model, recordedChat.llama);
  });

  test("is reported for an unusable driver, but not on a machine without one", async () => {
    expect((await loadOnCpu(loadBert)).cpuFallbackReason).toBeUndefined();
    vi.mocked(getCudaState).mockResolvedValue({ works: false, hasDriver: true, reason: "No cuDNN." });
    expect(await loadBert()).toMatchObject({ device: "cpu", cpuFallbackReason: "No cuDNN." });
  });
});
