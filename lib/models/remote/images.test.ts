import sharp from "sharp";
import { describe, expect, onTestFinished, test } from "vitest";
import { sha256 } from "@/lib/platform/tokens";
import { type ImageFault, ImageStandIn, type Product } from "@/test-support/image-stand-in";
import { paintingOf, PUBLISHED_STRENGTHS, sweepAll } from "@/test-support/paintings";
import type { ImageModel, ServerAccess } from "../back-ends";
import { openImageServer } from "./images";

async function start(product: Product, settings: Partial<ImageStandIn> = {}): Promise<ImageStandIn> {
  const server = Object.assign(await new ImageStandIn(product).start(), settings);
  onTestFinished(() => server.stop());
  return server;
}

const open = (server: ImageStandIn, changes: Partial<ServerAccess> = {}): Promise<ImageModel> =>
  openImageServer({ ...server.access(), ...changes });

describe.each<Product>(["automatic1111", "stable-diffusion.cpp", "openai", "vllm"])("%s", (product) => {
  test("has a revision that follows the model and not the port, and opening it paints nothing", async () => {
    const servers = [
      await start(product),
      await start(product),
      await start(product, { model: "dall-e-other" }),
    ];
    const [first, moved, changed] = await Promise.all(
      servers.map(async (server) => (await open(server)).revision),
    );
    expect(moved).toBe(first);
    expect(changed).not.toBe(first);
    expect(servers.flatMap(({ calls }) => calls)).toEqual([]);
  });

  test.each<[ImageFault["answer"], RegExp]>([
    [400, /refuses this request/],
    ["half a picture", /not a whole/],
    ["black", /blank/],
  ])("fails only the prompt that is answered with %s", async (answer, reason) => {
    const model = await open(await start(product, { faults: [{ answer, prompt: "gun" }] }));
    expect(await model.paint("a smoking gun", { seed: 0 })).toEqual({
      failed: expect.stringMatching(reason),
      isTransient: answer === 400 || undefined,
    });
    expect(await model.paint("a flea market", { seed: 0 })).toMatchObject({ settings: { size: 64 } });
  });
});

describe("sdapi", () => {
  async function sweepPublished(
    server: ImageStandIn,
    steps?: number,
  ): Promise<{ strengths: number[]; pictures: number }> {
    const model = await open(server);
    const source = await sharp(paintingOf(await model.paint("a flea", { seed: 3 })).picture)
      .webp()
      .toBuffer();
    const swept = (
      await sweepAll(model, "a flea market", source, PUBLISHED_STRENGTHS, { seed: 3, steps })
    ).map(paintingOf);
    return {
      strengths: swept.map(({ strength }) => strength),
      pictures: new Set(swept.map(({ picture }) => sha256(picture))).size,
    };
  }

  test("a sweep is exact in 50 steps, with one seed", async () => {
    const server = await start("automatic1111");
    expect(await sweepPublished(server)).toEqual({ strengths: PUBLISHED_STRENGTHS, pictures: 11 });
    expect(server.calls.map(({ seed }) => seed)).toEqual(Array(12).fill(3));
  });

  test("in 30 steps it records the seven strengths that really applied", async () => {
    const strengths = [24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30].map((run) => run / 30);
    expect(await sweepPublished(await start("stable-diffusion.cpp"), 30)).toEqual({ strengths, pictures: 7 });
  });

  test("the server's own settings are recorded, and a prompt stays text", async () => {
    const server = await start("automatic1111");
    const painted = await (
      await open(server)
    ).paint("a bank (river) AND <lora:x:1> #2", { seed: 5, guidance: 0 });
    expect(paintingOf(painted).settings).toEqual({ seed: 5, steps: 50, guidance: 1, size: 64 });
    expect(server.calls[0]!.prompt).toBe(String.raw`a bank \(river\) and  lora:x:1   2`);
  });

  test("a named model is asked for, and one that the server lacks is refused", async () => {
    const server = await start("automatic1111");
    await (await open(server, { model: "stand-in.safetensors" })).paint("a flea", { seed: 0 });
    expect(server.calls[0]!.override_settings).toEqual({
      sd_model_checkpoint: "stand-in.safetensors [0123456789]",
    });
    await expect(open(server, { model: "flux" })).rejects.toThrow(
      /does not have the model "flux". It offers "stand-in"/,
    );
  });

  test("a change of model in the middle of a job stops it", async () => {
    const server = await start("automatic1111");
    const model = await open(server);
    server.model = "other";
    await expect(model.paint("a flea", { seed: 0 })).rejects.toThrow(/now paints with "other"/);
  });

  test.each<ImageFault["answer"]>([429, "cut"])("%s is followed by another try", async (answer) => {
    const server = await start("automatic1111", { faults: [{ answer, times: 1 }] });
    expect(await (await open(server)).paint("a flea", { seed: 0 })).toHaveProperty("picture");
    expect(server.calls).toHaveLength(2);
  });
});

describe("openai-images", () => {
  const settings = { seed: 3, steps: 8, guidance: 2, size: 32 };

  test("OpenAI is sent no seed, and none is recorded", async () => {
    const server = await start("openai");
    const model = await open(server);
    expect(model.sweep).toBeUndefined();
    expect(paintingOf(await model.paint("a flea", settings)).settings).toEqual({ size: 32 });
    expect(server.calls).toHaveLength(1);
  });

  test("under another name it refuses the seed only once", async () => {
    const server = await start("openai", { model: "our-painter" });
    const model = await open(server);
    for (const prompt of ["a flea", "a market"]) paintingOf(await model.paint(prompt, settings));
    expect(server.calls.map(({ seed }) => seed)).toEqual([3, undefined, undefined]);
  });

  test("vLLM is sent every setting, and is not taken for a model that it does not serve", async () => {
    const server = await start("vllm");
    expect(paintingOf(await (await open(server)).paint("a flea", settings)).settings).toEqual(settings);
    expect(server.calls).toMatchObject([
      { seed: 3, num_inference_steps: 8, guidance_scale: 2, size: "32x32" },
    ]);
    await expect(open(server, { model: "flux" })).rejects.toThrow(/does not serve "flux"/);
  });

  test("a picture is collected from the server's own address, and not over plain HTTP from another", async () => {
    const server = await start("sglang", { leavesPicturesAt: "", apiKey: "key-0123456789" });
    const model = await open(server);
    expect(paintingOf(await model.paint("a flea", settings)).picture).toEqual([...server.files.values()][0]);
    expect(server.collections).toEqual(["Bearer key-0123456789"]);

    const elsewhere = await start("sglang", { files: server.files });
    server.leavesPicturesAt = elsewhere.url;
    expect(await model.paint("a flea", settings)).toEqual({
      failed: expect.stringMatching(/neither its own nor HTTPS/),
    });
    expect(elsewhere.collections).toEqual([]);
  });
});
