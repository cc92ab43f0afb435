"""Whisper's Hugging Face weights into CTranslate2's format, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

from earguard.upstream.embedded.convert import Weights, read_weights, save


def convert_whisper(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    sizes = (f"{half}_{size}" for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = specs.WhisperSpec(*(config[size] for size in sizes))
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = _language_ids(source)
    weights = read_weights(source / "model.safetensors")
    _fill_encoder(spec.encoder, _under(weights, "model.encoder"))
    _fill_decoder(spec.decoder, _under(weights, "model.decoder"))
    save(spec, source, target)


def _language_ids(source: Path) -> list[int]:
    """The language tokens lie between these two."""
    added = json.loads((source / "tokenizer.json").read_bytes())["added_tokens"]
    ids = {token["content"]: token["id"] for token in added}
    return list(range(ids["<|startoftranscript|>"] + 1, ids["<|translate|>"]))


def _under(weights: Weights, prefix: str) -> Weights:
    return {
        name.removeprefix(f"{prefix}."): tensor
        for name, tensor in weights.items()
        if name.startswith(f"{prefix}.")
    }


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    _fill_linear(encoder.conv1, weights, "conv1")
    _fill_linear(encoder.conv2, weights, "conv2")
    _fill_stack(encoder, weights)


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.embeddings.weight = decoder.projection.weight = weights["embed_tokens.weight"]
    _fill_stack(decoder, weights)
    for index, layer in enumerate(decoder.layer):
        _fill_attention(layer.attention, weights, f"layers.{index}.encoder_attn", ("q", "kv"))


def _fill_stack(stack: Any, weights: Weights) -> None:
    stack.position_encodings.encodings = weights["embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, "layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", ("qkv",))
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_attention(attention: Any, weights: Weights, name: str, groups: tuple[str, ...]) -> None:
    """Each group, such as "kv", names the projections that CTranslate2 keeps as one layer."""
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    *inputs, output = attention.linear
    for linear, group in zip(inputs, groups, strict=True):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in group))
    _fill_linear(output, weights, f"{name}.out_proj")


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    # Whisper's key projections have no bias.
    no_bias = np.zeros(len(linear.weight) // len(names), np.float32)
    linear.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
