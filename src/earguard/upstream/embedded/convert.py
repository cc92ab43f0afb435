"""Hugging Face weights into CTranslate2's format. Its own converter needs torch; this needs only NumPy."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from ctranslate2 import specs
from numpy.typing import NDArray
from tokenizers import Tokenizer

Weights = dict[str, NDArray[np.float32]]


def read_weights(file: Path) -> Weights:
    return {name: _as_float32(tensor) for name, tensor in safetensors.deserialize(file.read_bytes())}  # type: ignore[no-untyped-call]


def _as_float32(tensor: dict[str, Any]) -> NDArray[np.float32]:
    if tensor["dtype"] == "BF16":
        # NumPy has no bfloat16, which is the upper half of a float32.
        values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
    else:
        values = np.frombuffer(tensor["data"], {"F16": "<f2", "F32": "<f4"}[tensor["dtype"]])
    return values.astype(np.float32, copy=False).reshape(tensor["shape"])


def save(spec: Any, source: Path, target: Path) -> None:
    """Write a filled specification in 8 bits, with the vocabulary and tokenizer of the model in `source`."""
    vocabulary = Tokenizer.from_file(source / "tokenizer.json").compile().get_vocab()
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def convert_llama(source: Path, target: Path) -> None:
    """For a Llama-style decoder whose output layer is its embedding table, as SmolLM2's is."""
    config = json.loads((source / "config.json").read_bytes())
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        num_heads_kv=config["num_key_value_heads"],
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    _fill_decoder(spec.decoder, read_weights(source / "model.safetensors"))
    save(spec, source, target)


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.scale_embeddings = False
    decoder.embeddings.weight = decoder.projection.weight = weights.pop("model.embed_tokens.weight")
    decoder.layer_norm.gamma = weights.pop("model.norm.weight")
    for index, layer in enumerate(decoder.layer):
        _fill_layer(layer, weights, f"model.layers.{index}")


def _fill_layer(layer: Any, weights: Weights, prefix: str) -> None:
    def take(name: str) -> NDArray[np.float32]:
        return weights.pop(f"{prefix}.{name}.weight")

    attention, feed_forward = layer.self_attention, layer.ffn
    attention.layer_norm.gamma = take("input_layernorm")
    attention.linear[0].weight = np.concatenate([take(f"self_attn.{part}_proj") for part in "qkv"])
    attention.linear[1].weight = take("self_attn.o_proj")
    feed_forward.layer_norm.gamma = take("post_attention_layernorm")
    feed_forward.linear_0.weight = take("mlp.gate_proj")
    feed_forward.linear_0_noact.weight = take("mlp.up_proj")
    feed_forward.linear_1.weight = take("mlp.down_proj")
