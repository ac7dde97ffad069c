"""The peer: eager PyTorch with fused attention, in batches, with image files decoded and encoded on all cores."""

import base64
import io
import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import diffusers
import numpy as np
import torch
import transformers
from PIL import Image

job = json.load(sys.stdin)
DIRECTORY, DEVICE = Path(job["directory"]), job["device"]
DTYPE = torch.float16 if job["precision"] == "fp16" else torch.float32
torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = job["precision"] != "fp32"
THREAD_POOL = ThreadPoolExecutor(os.cpu_count())


# The libraries import their classes on first use, which must not count as loading a model.
_ = transformers.MPNetModel, transformers.ViTModel, transformers.LlamaForCausalLM, transformers.AutoImageProcessor
_ = transformers.AutoTokenizer, transformers.CLIPTextModel, diffusers.UNet2DConditionModel, diffusers.AutoencoderKL


def split_batches(items, batch_size):
    return [items[start : start + batch_size] for start in range(0, len(items), batch_size)]


def decode_floats(encoded):
    return torch.from_numpy(np.frombuffer(base64.b64decode(encoded), np.float32).copy())


def compare_vectors(vectors):
    """The greatest distance between our vector and PyTorch's, relative to the length of PyTorch's."""
    ours = decode_floats(job["ours"]).reshape(vectors.shape)
    return ((ours - vectors).norm(dim=1) / vectors.norm(dim=1)).max().item()


def load_transformer(model_class, directory=DIRECTORY):
    return model_class.from_pretrained(directory, dtype=DTYPE).to(DEVICE).eval()


def load_text_encoder():
    model, tokenizer = load_transformer(transformers.AutoModel), transformers.AutoTokenizer.from_pretrained(DIRECTORY)

    def run(batch_size):
        # Texts of similar length share a batch, as in sentence-transformers.
        order = sorted(range(len(job["texts"])), key=lambda index: job["texts"][index].count(" "))
        means = []
        for batch in split_batches(order, batch_size):
            tokens = tokenizer([job["texts"][index] for index in batch], padding=True, return_tensors="np")
            ids, mask = (torch.from_numpy(tokens[name]).to(DEVICE) for name in ("input_ids", "attention_mask"))
            means.append((model(ids, mask).last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return torch.cat(means).float().cpu()[torch.tensor(order).argsort()]

    return run, compare_vectors


def load_image_encoder():
    model, processor = load_transformer(transformers.AutoModel), transformers.AutoImageProcessor.from_pretrained(DIRECTORY)
    torch.set_num_threads(1)

    def read_pixels(path):
        return processor(Image.open(path).convert("RGB"), return_tensors="pt").pixel_values

    def run(batch_size):
        futures = [THREAD_POOL.submit(read_pixels, path) for path in job["paths"]]
        vectors = []
        for batch in split_batches(futures, batch_size):
            pixels = torch.cat([future.result().to(DEVICE, non_blocking=True) for future in batch]).to(DTYPE)
            vectors.append(model(pixels).last_hidden_state[:, 0])
        return torch.cat(vectors).float().cpu()

    return run, compare_vectors


def load_chat_model():
    model = load_transformer(transformers.AutoModelForCausalLM)
    tokenizer = transformers.AutoTokenizer.from_pretrained(DIRECTORY, padding_side="left")

    def render_prompt(request):
        return tokenizer.apply_chat_template([{"role": "user", "content": request["text"]}], tokenize=False)

    def run(batch_size):
        replies = []
        for batch in split_batches(job["requests"], batch_size):
            tokens = tokenizer([render_prompt(request) for request in batch], padding=True, return_tensors="pt").to(DEVICE)
            lengths = [request["mostTokens"] for request in batch]
            output = model.generate(tokens.input_ids, attention_mask=tokens.attention_mask, max_new_tokens=max(lengths), do_sample=False, pad_token_id=0)
            replies += [ids[:length] for ids, length in zip(output[:, tokens.input_ids.shape[1] :].tolist(), lengths)]
        return tokenizer.batch_decode(replies)

    def compare(_replies):
        """Greedy replies diverge after a near tie, so PyTorch scores ours: the greatest shortfall of a chosen logit."""
        shortfalls = []
        for request, reply in zip(job["requests"], job["ours"]):
            prompt_ids, reply_ids = tokenizer.encode(render_prompt(request)), tokenizer.convert_tokens_to_ids(reply.split())
            assert len(reply_ids) == request["mostTokens"], f"Expected {request['mostTokens']} tokens, got {len(reply_ids)}."
            ids = torch.tensor([prompt_ids + reply_ids], device=DEVICE)
            logits = model(ids).logits[0, len(prompt_ids) - 1 : -1].float()
            chosen = logits.gather(1, ids[0, len(prompt_ids) :, None])[:, 0]
            shortfalls.append(((logits.amax(1) - chosen) / logits.std(1)).max())
        return torch.stack(shortfalls).max().item()

    return run, compare


def load_diffusion_model():
    """diffusers' pipeline takes one strength a call and cannot start between steps, so this batches its modules."""
    text_encoder = load_transformer(transformers.CLIPTextModel, DIRECTORY / "torch/text_encoder")
    unet = diffusers.UNet2DConditionModel.from_pretrained(DIRECTORY / "torch/unet", torch_dtype=DTYPE).to(DEVICE)
    vae = diffusers.AutoencoderKL.from_pretrained(DIRECTORY / "torch/vae", torch_dtype=DTYPE).to(DEVICE)
    tokenizer = transformers.CLIPTokenizer.from_pretrained(DIRECTORY / "tokenizer")
    alphas = diffusers.EulerDiscreteScheduler.from_pretrained(DIRECTORY / "scheduler").alphas_cumprod.to(DEVICE)
    sigmas, size, scale = ((1 - alphas) / alphas).sqrt(), job["size"], vae.config.scaling_factor
    noise = decode_floats(job["noise"]).reshape(1, 4, size // 8, size // 8).to(DEVICE)

    def encode_png(pixels):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "PNG")
        return file.getvalue()

    def generate_batch(source_latent, states, strengths):
        timesteps = torch.tensor([[round(1000 * strength) - 1, 749, 499, 249] for strength in strengths], device=DEVICE).T
        levels = torch.cat([sigmas[timesteps], torch.zeros_like(sigmas[timesteps[:1]])])[..., None, None, None]
        latents = source_latent + levels[0] * noise
        for timestep, sigma, next_sigma in zip(timesteps, levels, levels[1:]):
            output = unet((latents / (sigma**2 + 1).sqrt()).to(DTYPE), timestep, states.expand(len(strengths), -1, -1)).sample
            latents = latents + (next_sigma - sigma) * output
        images = vae.decode((latents / scale).to(DTYPE)).sample.float()
        return (127.5 * (images + 1)).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()

    def run(batch_size):
        futures = []
        for prompt, path in zip(job["prompts"], job["paths"]):
            source = torch.from_numpy(np.array(Image.open(path).convert("RGB"))).to(DEVICE).permute(2, 0, 1)[None] / 127.5 - 1
            source_latent = vae.encode(source.to(DTYPE)).latent_dist.mean.float() * scale
            states = text_encoder(tokenizer(prompt, padding="max_length", max_length=77, return_tensors="pt").input_ids.to(DEVICE))[0]
            for strengths in split_batches(job["strengths"], batch_size):
                futures += [THREAD_POOL.submit(encode_png, pixels) for pixels in generate_batch(source_latent, states, strengths)]
        return [future.result() for future in futures]

    def compare(files):
        """The greatest difference between two colour levels, out of 255."""
        read_levels = lambda file: np.array(Image.open(io.BytesIO(file)), np.int16)
        return max(int(np.abs(read_levels(file) - read_levels(base64.b64decode(ours))).max()) for file, ours in zip(files, job["ours"], strict=True))

    return run, compare


def time_run(run, batch_size):
    """Each `run` ends by copying its results to the host, which waits for the GPU."""
    started = time.perf_counter()
    result = run(batch_size)
    return time.perf_counter() - started, result


LOADERS = {"text": load_text_encoder, "image": load_image_encoder, "chat": load_chat_model, "sweep": load_diffusion_model}
with torch.inference_mode():
    load_started = time.perf_counter()
    run, compare = LOADERS[job["part"]]()
    load_seconds = time.perf_counter() - load_started
    seconds_by_batch_size = {}
    for batch_size in job["batchSizes"]:
        _, result = time_run(run, batch_size)
        seconds_by_batch_size[batch_size] = statistics.median(time_run(run, batch_size)[0] for _ in range(job["repeatCount"]))
    json.dump(
        {
            "loadSeconds": load_seconds,
            "secondsByBatchSize": seconds_by_batch_size,
            "difference": compare(result),
            "gpuName": torch.cuda.get_device_name() if DEVICE == "cuda" else DEVICE,
            "versions": f"torch {torch.__version__}, transformers {transformers.__version__}",
        },
        sys.stdout,
    )
