"""Convert a SmolLM2 model from safetensors to GGUF, for judge-with-llama.sh.

Usage: smollm_to_gguf.py FOLDER OUTPUT

FOLDER holds config.json, tokenizer.json, tokenizer_config.json and
model.safetensors. This needs the gguf package. llama.cpp's own converter knows
far more models, but conda-forge's package lacks it, and it needs PyTorch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]


class UnsupportedModel(Exception):
    """A model that would convert without an error, and then talk nonsense."""


def check_family(config: Any, tokenizer: Any) -> None:
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    if (
        config.get("model_type") != "llama"
        or config.get("rope_scaling")
        or [step["type"] for step in steps] != ["Digits", "ByteLevel"]
    ):
        raise UnsupportedModel("it is not of the SmolLM2 family")


def add_dimensions(writer: Any, config: Any) -> None:
    heads = config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: Any, tokenizer: Any, settings: Any) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {t["content"] for t in tokenizer["added_tokens"] if t["special"]}
    control, normal = gguf.TokenType.CONTROL, gguf.TokenType.NORMAL
    merges = tokenizer["model"]["merges"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([control if t in special else normal for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    if "chat_template" not in settings:
        raise UnsupportedModel("it has no chat template; take its Instruct version")
    writer.add_chat_template(settings["chat_template"])


def read_tensors(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield each tensor's bits as uint16, since NumPy has no bfloat16."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise UnsupportedModel(f"{name} is {entry['dtype']}, not BF16")
        begin, end = entry["data_offsets"]
        bits = data[start + begin : start + end].view("<u2")
        yield name, bits.reshape(entry["shape"])


def interleave_halves(weights: Any, heads: int) -> Any:
    """Reorder each head's rows: llama.cpp rotates neighbours, Transformers halves."""
    by_half = weights.reshape(heads, 2, -1, weights.shape[1])
    return by_half.swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer: Any, config: Any, path: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for original, bits in read_tensors(path):
        name = names.get_name(original, try_suffixes=(".weight",))
        if name is None:
            raise UnsupportedModel(f"it has the unknown tensor {original}")
        if name.endswith(".attn_q.weight"):
            bits = interleave_halves(bits, config["num_attention_heads"])
        elif name.endswith(".attn_k.weight"):
            bits = interleave_halves(bits, config["num_key_value_heads"])

        if bits.ndim == 1:  # llama.cpp wants norms as float32
            writer.add_tensor(name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(folder: Path, output: Path) -> None:
    config, tokenizer, settings = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    check_family(config, tokenizer)

    writer = gguf.GGUFWriter(output, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
    add_dimensions(writer, config)
    add_tokenizer(writer, tokenizer, settings)
    add_tensors(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except UnsupportedModel as error:
        sys.exit(f"can't convert this model: {error}. Use a GGUF file of it instead.")
