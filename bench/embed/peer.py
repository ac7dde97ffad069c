"""The peer: transformers in fp32 with its default attention and image processor, one item a call and in batches."""

import base64
import json
import sys
import time

import torch
import transformers
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

job = json.load(sys.stdin)
torch.set_num_threads(job["threads"])
load_started = time.perf_counter()
model = AutoModel.from_pretrained(job["folder"], dtype=torch.float32).eval()
prepare = (AutoTokenizer if job["kind"] == "text" else AutoImageProcessor).from_pretrained(job["folder"])
load_seconds = time.perf_counter() - load_started


def embed_texts(texts):
    tokens = prepare(texts, padding=True, truncation=True, return_tensors="pt")
    mask = tokens.attention_mask.unsqueeze(-1)
    return (model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)


def embed_pictures(paths):
    pixels = prepare([Image.open(path).convert("RGB") for path in paths], return_tensors="pt")
    return model(**pixels).last_hidden_state[:, 0].clone()


@torch.inference_mode()
def measure(items, batch):
    embed = embed_texts if job["kind"] == "text" else embed_pictures
    embed(items[:batch])
    started, worked = time.perf_counter(), time.process_time()
    vectors = [embed(items[start : start + batch]) for start in range(0, len(items), batch)]
    return {"seconds": time.perf_counter() - started, "processorSeconds": time.process_time() - worked}, vectors


one_at_a_time, vectors = measure(job["items"], 1)
# Texts of like length share a batch, as sentence-transformers arranges them.
batched, _ = measure(sorted(job["items"], key=len), job["batch"])
result = {
    "loadSeconds": load_seconds,
    "oneAtATime": one_at_a_time,
    "batched": batched,
    "vectors": [base64.b64encode(vector.numpy().tobytes()).decode() for vector in vectors],
    "versions": f"transformers {transformers.__version__} on torch {torch.__version__}",
}
json.dump(result, sys.stdout)
