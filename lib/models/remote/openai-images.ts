// OpenAI's image API, which vLLM-Omni and SGLang also serve. It has no strength, and so no sweep.
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { quoted } from "@/lib/wording";
import { type ImageModel, isFailure, type Outcome, type Picture, type ServerAccess } from "../back-ends";
import { inspectPainting } from "../paintings";
import { exchange } from "./exchange";
import { decodeBase64, PAINTING } from "./image-calls";
import { callServer, headersFor } from "./request";
import { findServedModel } from "./served-model";

/** These refuse a seed, steps and guidance, and the newer ones a response format too. */
const OPENAI_MODELS = /(^|\/)(gpt-image|chatgpt-image|dall-e)/;
/** These heed all three, and paint with their one model whichever is asked for. */
const SELF_HOSTED = /^(vllm|sglang)/;
const UNKNOWN_PARAMETER = /(unknown|unrecognized|unsupported) (request )?(parameter|argument)|extra inputs/i;

const imageSchema = z.object({ b64_json: z.string().nullish(), url: z.string().nullish() });
const replySchema = z.object({ data: z.array(imageSchema) });

export async function openOpenAiImages(access: ServerAccess, isHurried: boolean): Promise<ImageModel> {
  const { id, name, revision, owner, isListed } = await findServedModel(access, isHurried);
  const isSelfHosted = SELF_HOSTED.test(owner);
  if (isSelfHosted && !isListed)
    throw new LabError(
      "invalid",
      `The server ${access.name} does not serve ${quoted(id)}. Leave the model's name out.`,
    );
  let takesSettings = isSelfHosted || !OPENAI_MODELS.test(id);

  const paint: ImageModel["paint"] = async (prompt, settings) => {
    const { seed, steps, size, guidance } = settings;
    const more = takesSettings && {
      response_format: "b64_json",
      seed,
      num_inference_steps: steps,
      guidance_scale: guidance,
    };
    const body = { model: id, prompt, n: 1, size: size && `${size}x${size}`, ...more };
    const reply = await callServer(access, {
      path: "images/generations",
      body,
      reply: replySchema,
      ...PAINTING,
    });
    if (isFailure(reply)) {
      // A gateway may serve one of OpenAI's models under a name of its own.
      if (!more || isSelfHosted || !UNKNOWN_PARAMETER.test(reply.failed))
        return { failed: reply.failed, isTransient: reply.isTransient };
      takesSettings = false;
      return paint(prompt, settings);
    }
    const { b64_json, url } = reply.data[0] ?? {};
    const picture = !b64_json && url ? await collect(access, url) : decodeBase64(b64_json ?? "");
    if (isFailure(picture)) return picture;
    const seen = await inspectPainting(picture);
    if (isFailure(seen)) return seen;
    // A reply tells no settings, and other servers may ignore them.
    return { picture, settings: { ...(isSelfHosted && settings), size: seen.size }, isPromptCut: false };
  };
  return { revision, servedName: name, device: "remote", batchSize: 1, paint };
}

/** Fetches a picture that was answered with an address. The key goes only to the server itself. */
async function collect(access: ServerAccess, address: string): Promise<Outcome<Picture>> {
  if (address.startsWith("data:")) return decodeBase64(address);
  const url = URL.canParse(address, access.url) ? new URL(address, access.url) : undefined;
  const isOwn = url?.origin === new URL(access.url).origin;
  // Plain HTTP elsewhere would let a server send the worker to services on the lab's own network.
  if (!url || !(isOwn || url.protocol === "https:"))
    return {
      failed: `The server ${access.name} left the picture at an address that is neither its own nor HTTPS.`,
    };
  const headers = { ...(isOwn && headersFor(access)), Accept: "image/*" };
  // The picture is paid for by now, so it is worth several tries.
  for (let tries = 0; tries < 3; tries++) {
    const received = await exchange(url, { ...PAINTING, headers, body: undefined, timeoutMs: 120_000 });
    if (received.ending === "answered" && received.status === 200) return received.bytes;
  }
  return {
    failed: `The server ${access.name} left the picture at ${url.host}, which does not hand it over.`,
    isTransient: true,
  };
}
