"""Whisper and wav2vec2 without torch: CTranslate2 runs the one, and NumPy the other."""

import json
import shutil
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Array = Any
# Takes audio at 16 kHz.
Recogniser = Callable[[Array], str]


def whisper(size: str, folder: Path) -> Recogniser:
    repository = f"openai/whisper-{size}"
    config = json.loads(Path(hf_hub_download(repository, "config.json")).read_bytes())
    weights = load_file(hf_hub_download(repository, "model.safetensors"))
    layers, heads = config["encoder_layers"], config["encoder_attention_heads"]
    spec = WhisperSpec(layers, heads, layers, heads)

    def fill(target: Any, *names: str) -> None:
        matrices = [weights[f"model.{name}.weight"] for name in names]
        biases = [
            weights.get(f"model.{name}.bias", np.zeros(len(matrix), np.float32))
            for name, matrix in zip(names, matrices, strict=True)
        ]
        fields = ("gamma", "beta") if "norm" in names[0] else ("weight", "bias")
        for field, arrays in zip(fields, (matrices, biases), strict=True):
            setattr(target, field, np.concatenate(arrays))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        fill(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.layers.{index}."
            fill(layer.self_attention.linear[0], *(f"{at}self_attn.{part}_proj" for part in "qkv"))
            fill(layer.self_attention.linear[1], at + "self_attn.out_proj")
            fill(layer.self_attention.layer_norm, at + "self_attn_layer_norm")
            fill(layer.ffn.linear_0, at + "fc1")
            fill(layer.ffn.linear_1, at + "fc2")
            fill(layer.ffn.layer_norm, at + "final_layer_norm")
            if side == "decoder":
                for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                    fill(linear, *(f"{at}encoder_attn.{part}_proj" for part in parts))
                fill(layer.attention.layer_norm, at + "encoder_attn_layer_norm")
    fill(spec.encoder.conv1, "encoder.conv1")
    fill(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    folder.mkdir()
    tokenizer = Tokenizer.from_file(str(shutil.copy(hf_hub_download(repository, "tokenizer.json"), folder)))
    spec.register_vocabulary([tokenizer.id_to_token(index) for index in range(len(embeddings))])
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=1)

    def transcribe(audio: Array) -> str:
        segments, _ = model.transcribe(
            audio, language="en", beam_size=1, temperature=0, without_timestamps=True, max_new_tokens=80
        )
        return "".join(segment.text for segment in segments).strip()

    return transcribe


def wav2vec2() -> Recogniser:
    repository = "facebook/wav2vec2-base-960h"
    stored = load_file(hf_hub_download(repository, "model.safetensors"))
    weights = {name.removeprefix("wav2vec2."): array for name, array in stored.items()}
    vocabulary = json.loads(Path(hf_hub_download(repository, "vocab.json")).read_bytes())
    letters = {index: letter for letter, index in vocabulary.items() if len(letter) == 1}
    direction = weights["encoder.pos_conv_embed.conv.weight_v"]
    positions = weights["encoder.pos_conv_embed.conv.weight_g"] * direction
    positions /= np.sqrt((direction**2).sum((0, 1), keepdims=True))

    def linear(x: Array, name: str) -> Array:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x: Array, name: str, axis: int = -1) -> Array:
        return _standardised(x, axis) * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def attend(x: Array, at: str) -> Array:
        q, k, v = (linear(x, f"{at}.{part}_proj").reshape(-1, 12, 64).swapaxes(0, 1) for part in "qkv")
        scores = q @ k.swapaxes(1, 2) / 8
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = scores / scores.sum(-1, keepdims=True) @ v
        return linear(mixed.swapaxes(0, 1).reshape(-1, 768), f"{at}.out_proj")

    def transcribe(audio: Array) -> str:
        x = _standardised(audio, 0)[:, None]
        for index, stride in enumerate((5, 2, 2, 2, 2, 2, 2)):
            at = f"feature_extractor.conv_layers.{index}"
            x = _convolved(x, weights[f"{at}.conv.weight"], stride)
            x = _gelu(x if index else norm(x, f"{at}.layer_norm", 0))
        x = linear(norm(x, "feature_projection.layer_norm"), "feature_projection.projection")
        groups = zip(np.split(np.pad(x, ((64, 63), (0, 0))), 16, 1), np.split(positions, 16), strict=True)
        placed = np.hstack([_convolved(group, kernel, 1) for group, kernel in groups])
        x = norm(x + _gelu(placed + weights["encoder.pos_conv_embed.conv.bias"]), "encoder.layer_norm")
        for at in (f"encoder.layers.{index}" for index in range(12)):
            x = norm(x + attend(x, f"{at}.attention"), f"{at}.layer_norm")
            inner = _gelu(linear(x, f"{at}.feed_forward.intermediate_dense"))
            x = norm(x + linear(inner, f"{at}.feed_forward.output_dense"), f"{at}.final_layer_norm")
        heard = "".join(letters.get(index, "") for index, _ in groupby(linear(x, "lm_head").argmax(-1)))
        return " ".join(heard.replace("|", " ").split())

    return transcribe


def _standardised(x: Array, axis: int) -> Array:
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1e-5)


def _gelu(x: Array) -> Array:
    return 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))


def _convolved(x: Array, kernel: Array, stride: int) -> Array:
    windows = sliding_window_view(x, kernel.shape[-1], axis=0)[::stride]
    return windows.reshape(len(windows), -1) @ kernel.reshape(len(kernel), -1).T
