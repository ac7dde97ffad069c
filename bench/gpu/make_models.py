"""Writes models of published architectures and sizes with seeded random weights, so that no download is needed."""

import contextlib
import json
import string
import sys
from pathlib import Path

import diffusers
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

job = json.load(sys.stdin)
DIRECTORY, WORDS, DEVICE = Path(job["directory"]), job["words"], job["device"]
# --small keeps the architectures and reduces their depth and width.
IS_SMALL = job["small"]
SMALL_ENCODER = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4} if IS_SMALL else {}


def save_word_tokenizer(special_tokens, vocabulary_size, template=None, **settings):
    """One token for each of WORDS, which lets the peer recover token ids from our replies."""
    tokens = [*special_tokens, "[UNK]", *WORDS][:vocabulary_size]
    tokenizer = Tokenizer(models.WordPiece({token: index for index, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.add_special_tokens(special_tokens)
    if template:
        special_ids = [(token, index) for index, token in enumerate(special_tokens)]
        tokenizer.post_processor = processors.TemplateProcessing(single=template, special_tokens=special_ids)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **settings).save_pretrained(DIRECTORY)


def make_text_encoder():
    """all-mpnet-base-v2"""
    config = transformers.MPNetConfig(max_position_embeddings=514, layer_norm_eps=1e-5, **SMALL_ENCODER)
    transformers.MPNetModel(config).save_pretrained(DIRECTORY)
    save_word_tokenizer(["<s>", "<pad>", "</s>"], config.vocab_size, "<s> $A </s>", pad_token="<pad>", model_max_length=512)


def make_image_encoder():
    """vit-base-patch16-224"""
    transformers.ViTModel(transformers.ViTConfig(**SMALL_ENCODER)).save_pretrained(DIRECTORY)
    transformers.ViTImageProcessor().save_pretrained(DIRECTORY)


def make_chat_model():
    """SmolLM2-1.7B-Instruct, which is published in bf16. It has no stop token, so `mostTokens` ends each reply."""
    sizes = SMALL_ENCODER or {"hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 24, "num_attention_heads": 32}
    config = transformers.LlamaConfig(
        vocab_size=49152, max_position_embeddings=8192, rms_norm_eps=1e-5, tie_word_embeddings=True,
        rope_parameters={"rope_type": "default", "rope_theta": 130000}, bos_token_id=None, eos_token_id=None, **sizes,
    )
    transformers.LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(DIRECTORY)
    chat_template = f"{WORDS[0]} {{{{ messages[0].content }}}} {WORDS[1]}"
    save_word_tokenizer([], config.vocab_size, chat_template=chat_template, pad_token="[UNK]")


class TracedModule(torch.nn.Module):
    def __init__(self, model, compute):
        super().__init__()
        self.model, self.compute = model, compute

    def forward(self, *inputs):
        return self.compute(self.model, *inputs)


def export_graph(part, model, compute, inputs, output_name):
    """As Optimum does: a traced graph with a dynamic batch size and image size."""
    (DIRECTORY / part).mkdir(exist_ok=True)
    axes = {name: {0: "batch", **({2: "height", 3: "width"} if value.ndim == 4 else {})} for name, value in inputs.items()}
    torch.onnx.export(
        TracedModule(model, compute).eval(), tuple(inputs.values()), str(DIRECTORY / part / "model.onnx"),
        input_names=list(inputs), output_names=[output_name], dynamic_axes=axes, opset_version=18, dynamo=False,
    )
    if isinstance(model, diffusers.ModelMixin):
        model.save_config(DIRECTORY / part)


def make_diffusion_model():
    """SD-Turbo, as an ONNX export with the same weights in PyTorch's format below `torch`."""
    dtype = torch.float16 if job["precision"] == "fp16" else torch.float32
    text_width = 64 if IS_SMALL else 1024
    tokens = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase), "<|startoftext|>", "<|endoftext|>"]
    (DIRECTORY / "tokenizer").mkdir()
    (DIRECTORY / "tokenizer/vocab.json").write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    (DIRECTORY / "tokenizer/merges.txt").write_text("#version: 0.2\n")
    diffusers.EulerDiscreteScheduler(
        beta_start=0.00085, beta_end=0.012, beta_schedule="scaled_linear", timestep_spacing="trailing"
    ).save_pretrained(DIRECTORY / "scheduler")
    text_sizes = SMALL_ENCODER or {"hidden_size": 1024, "intermediate_size": 4096, "num_hidden_layers": 23, "num_attention_heads": 16}
    parts = {
        "text_encoder": transformers.CLIPTextModel(transformers.CLIPTextConfig(hidden_act="gelu", attn_implementation="eager", **text_sizes)),
        "unet": diffusers.UNet2DConditionModel(
            sample_size=8 if IS_SMALL else 64, cross_attention_dim=text_width, use_linear_projection=True,
            **({"block_out_channels": (32,) * 4, "layers_per_block": 1, "attention_head_dim": 2} if IS_SMALL else {"attention_head_dim": (5, 10, 20, 20)}),
        ),
        "vae": diffusers.AutoencoderKL(
            block_out_channels=(32,) * 4 if IS_SMALL else (128, 256, 512, 512), layers_per_block=1 if IS_SMALL else 2,
            down_block_types=("DownEncoderBlock2D",) * 4, up_block_types=("UpDecoderBlock2D",) * 4,
        ),
    }
    for name, model in parts.items():
        model.eval().to(dtype).save_pretrained(DIRECTORY / "torch" / name)
    latent = torch.randn(2, 4, 8, 8, dtype=dtype)
    unet_inputs = {"sample": latent, "timestep": torch.ones(2), "encoder_hidden_states": torch.randn(2, 77, text_width, dtype=dtype)}
    export_graph("text_encoder", parts["text_encoder"], lambda model, ids: model(ids)[0], {"input_ids": torch.ones(2, 77, dtype=torch.int64)}, "last_hidden_state")
    export_graph("unet", parts["unet"], lambda model, *inputs: model(*inputs).sample, unet_inputs, "out_sample")
    export_graph("vae_decoder", parts["vae"], lambda model, latent: model.decode(latent).sample, {"latent_sample": latent}, "sample")
    export_graph("vae_encoder", parts["vae"], lambda model, image: model.encode(image).latent_dist.parameters, {"sample": torch.randn(2, 3, 64, 64, dtype=dtype)}, "latent_parameters")


FACTORIES = {"text": make_text_encoder, "image": make_image_encoder, "chat": make_chat_model, "sweep": make_diffusion_model}
torch.manual_seed(0)
torch.set_default_device(DEVICE)
with torch.no_grad(), contextlib.redirect_stdout(sys.stderr):
    FACTORIES[job["part"]]()
json.dump(None, sys.stdout)
