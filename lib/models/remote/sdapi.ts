// The API of AUTOMATIC1111, which Forge and stable-diffusion.cpp also serve.
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { withoutFolder } from "@/lib/without-folder";
import { quoted } from "@/lib/wording";
import {
  type ImageModel,
  isFailure,
  type Outcome,
  type Painted,
  type PaintSettings,
  type ServerAccess,
} from "../back-ends";
import { encodeSquare, inspectPainting, readSource } from "../paintings";
import { decodeBase64, PAINTING } from "./image-calls";
import { callServer } from "./request";

/**
 * These servers round strength × steps down and then run one step more. Asking for a hair less makes that
 * a rounding up, which is exact wherever the product is whole.
 */
const HAIR = 1e-4;

const optionsSchema = z.object({
  sd_model_checkpoint: z.string().nullish(),
  sd_vae: z.string().nullish(),
  img2img_fix_steps: z.boolean().nullish(),
});
const modelsSchema = z.array(z.object({ title: z.string(), model_name: z.string(), filename: z.string() }));
const reported = z.number().optional().catch(undefined);
const infoSchema = z.object({
  seed: reported,
  steps: reported,
  cfg_scale: reported,
  sd_model_name: z.string().nullish(),
});
const replySchema = z.object({ images: z.array(z.string()).nullable(), info: z.string().default("") });

interface Served {
  /** The checkpoint's file, followed by its hash where the server has one. */
  title: string;
  options: z.infer<typeof optionsSchema>;
}

export async function openSdApi(access: ServerAccess, isHurried: boolean): Promise<ImageModel> {
  const { title, options } = await findServed(access, isHurried);

  async function generate(
    path: string,
    prompt: string,
    settings: PaintSettings,
    more = {},
  ): Promise<Outcome<Painted>> {
    const { seed, steps, size, guidance } = settings;
    const body = {
      prompt: asPlainText(prompt),
      seed,
      steps,
      width: size,
      height: size,
      // Here 1 turns guidance off, and 0 would turn the prompt off.
      cfg_scale: guidance === undefined ? undefined : Math.max(1, guidance),
      // Restoring the server's own model afterwards would load two models for each picture.
      ...(access.model && {
        override_settings: { sd_model_checkpoint: title },
        override_settings_restore_afterwards: false,
      }),
      ...more,
    };
    const reply = await callServer(access, { path, body, reply: replySchema, ...PAINTING });
    if (isFailure(reply)) return { failed: reply.failed, isTransient: reply.isTransient };
    const info = readInfo(reply.info);
    await refuseOtherModel(info.sd_model_name);
    const picture = decodeBase64(reply.images?.[0] ?? "");
    const seen = await inspectPainting(picture);
    if (isFailure(seen)) return seen;
    const applied = {
      seed: info.seed ?? seed,
      steps: info.steps ?? steps,
      guidance: info.cfg_scale,
      size: seen.size,
    };
    // A long prompt is read in several pieces.
    return { picture, settings: applied, isPromptCut: false };
  }

  async function refuseOtherModel(painter: string | null | undefined): Promise<void> {
    if (!painter || stemOf(painter) === stemOf(title)) return;
    // stable-diffusion.cpp may name two files of one model, so the server is asked again.
    if (!access.model && stemOf((await findServed(access, isHurried)).title) === stemOf(title)) return;
    throw new LabError(
      "conflict",
      `The server ${access.name} now paints with ${quoted(painter)} instead of ${quoted(title)}. Start the job again.`,
    );
  }

  return {
    revision: [title, options.sd_vae]
      .flatMap((part) => (part && part !== "Automatic" ? withoutFolder(part) : []))
      .join(" with "),
    servedName: stemOf(title),
    device: "remote",
    batchSize: 1,
    paint: (prompt, settings) => generate("txt2img", prompt, settings),
    async *sweep(prompt, source, strengths, settings) {
      const square = await readSource(
        source,
        (side) => settings.size ?? Math.min(1024, Math.ceil(side / 64) * 64),
      );
      if (isFailure(square)) return yield* strengths.map(() => square);
      const init_images = [(await encodeSquare(square.pixels, square.size)).toString("base64")];
      for (const strength of strengths) {
        const asked = Math.max(HAIR, strength - HAIR);
        const more = { init_images, denoising_strength: asked };
        const painted = await generate("img2img", prompt, { ...settings, size: square.size }, more);
        if (isFailure(painted)) yield painted;
        else if (!painted.settings.steps)
          yield { failed: `The server ${access.name} does not say how many steps it ran. Set the steps.` };
        else yield { ...painted, strength: shareOfStepsRun(asked, painted.settings.steps, options) };
      }
    },
  };
}

async function findServed(access: ServerAccess, isHurried: boolean): Promise<Served> {
  async function ask<Reply extends object>(path: string, reply: z.ZodType<Reply>): Promise<Reply> {
    const answer = await callServer(access, {
      path,
      reply,
      isHurried,
      timeoutMs: isHurried ? 10_000 : 60_000,
    });
    if (isFailure(answer)) throw new LabError("unavailable", answer.failed);
    return answer;
  }
  const options = await ask("options", optionsSchema);
  if (!access.model && options.sd_model_checkpoint) return { title: options.sd_model_checkpoint, options };

  // Given a name that they do not know, these servers paint with whatever is loaded.
  const models = await ask("sd-models", modelsSchema);
  const named = models.find(({ title, model_name, filename }) =>
    [title, withoutHash(title), model_name, filename, stemOf(title)].includes(access.model),
  );
  if (named) return { title: named.title, options };
  const lack = access.model ? `does not have the model ${quoted(access.model)}` : "has no model loaded";
  const offered = models.slice(0, 10).map(({ model_name }) => quoted(model_name));
  throw new LabError(
    "unavailable",
    `The server ${access.name} ${lack}. It offers ${offered.join(", ") || "none"}.`,
  );
}

function shareOfStepsRun(asked: number, steps: number, { img2img_fix_steps }: Served["options"]): number {
  const strength = Math.min(asked, 0.999);
  // With this option the server runs all the steps, as the end of a longer schedule.
  return img2img_fix_steps
    ? steps / Math.floor(steps / strength)
    : (Math.floor(strength * steps) + 1) / steps;
}

/** Brackets would weight words, and the rest would load add-ons, split the prompt or start a comment. */
function asPlainText(prompt: string): string {
  return prompt
    .replace(/[\\()[\]]/g, "\\$&")
    .replace(/[<>#]/g, " ")
    .replace(/\b(AND|BREAK)\b/g, (word) => word.toLowerCase());
}

function readInfo(info: string): Partial<z.infer<typeof infoSchema>> {
  try {
    return infoSchema.parse(JSON.parse(info));
  } catch {
    return {};
  }
}

const withoutHash = (title: string): string => title.replace(/ \[\w+\]$/, "");

const stemOf = (title: string): string =>
  withoutHash(title).replace(/^.*[\\/]|\.(safetensors|sft|ckpt|gguf)$/g, "");
