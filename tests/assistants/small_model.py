"""SmolLM2-135M-Instruct under llama.cpp on loopback. Both are installed on first use."""

import contextlib
import json
import socket
import subprocess
import time
from pathlib import Path

import httpx
import numpy

REPOSITORY, REVISION = (
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
)
# The model's own template drops the tools, and it calls one only after an example.
TEMPLATE = """\
{%- macro turn(role, text) %}<|im_start|>{{ role }}
{{ text }}<|im_end|>
{% endmacro %}
{%- macro call(name, arguments) -%}
<tool_call>{"name": "{{ name }}", "arguments": {{ arguments | tojson }}}</tool_call>
{%- endmacro %}
{%- if tools %}
{{- turn("system", "Tools: " ~ (tools | map(attribute="function") | list | tojson)) }}
{{- turn("user", "Which number is the value of Tanks::Tank::volume?") }}
{{- turn("assistant", call("search", {"text": "volume"})) }}
{%- endif %}
{%- for message in messages %}
{%- if message.tool_calls %}
{%- for each in message.tool_calls %}
{{- turn("assistant", call(each.function.name, each.function.arguments)) }}
{%- endfor %}
{%- elif message.role != "system" or not tools %}
{{- turn("user" if message.role == "tool" else message.role, message.content) }}
{%- endif %}
{%- endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def tensors(file):
    """Those of a safetensors file in bfloat16, which is the upper half of a float32."""
    content = file.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    for name, entry in json.loads(content[8:start]).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            halves = numpy.frombuffer(content[start + first : start + last], "<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def convert(out):
    """conda-forge's llama.cpp comes with no converter."""
    import gguf
    from huggingface_hub import hf_hub_download

    def file(name):
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))

    config, tokenizer = (
        json.loads(file(name).read_bytes()) for name in ("config.json", "tokenizer.json")
    )
    writer = gguf.GGUFWriter(partial := out.with_suffix(".part"), "llama")
    for setting, key in {
        "context_length": "max_position_embeddings",
        "embedding_length": "hidden_size",
        "block_count": "num_hidden_layers",
        "feed_forward_length": "intermediate_size",
        "head_count": "num_attention_heads",
        "head_count_kv": "num_key_value_heads",
        "layer_norm_rms_eps": "rms_norm_eps",
        "rope_freq_base": "rope_theta",
        "eos_token_id": "eos_token_id",
    }.items():
        getattr(writer, f"add_{setting}")(config[key])
    vocabulary, special = (
        tokenizer["model"]["vocab"],
        {e["content"] for e in tokenizer["added_tokens"]},
    )
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if e in special else gguf.TokenType.NORMAL for e in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, data in tensors(file("model.safetensors")):
        if count := heads.get(name.split(".")[-2]):
            data = data.reshape(count, 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if data.ndim == 2 else "F32"]
        writer.add_tensor(
            names.get_name(name, (".weight",)), gguf.quants.quantize(data, kind), raw_dtype=kind
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(out)


@contextlib.contextmanager
def serving(folder):
    """Yields the base URL. `folder` keeps what is installed."""
    program, model = folder / "llama" / "bin" / "llama-server", folder / "smollm2-135m.gguf"
    if not program.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--channel=conda-forge"]
        subprocess.run([*create, "--prefix", folder / "llama", "llama.cpp"], check=True)
    if not model.exists():
        convert(model)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} -t 1 -tb 1 -np 1 -c 4096 --offline --no-ui --log-disable"
    )
    with subprocess.Popen([program, "-m", model, *options.split()]) as server:
        try:
            while not is_ready(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None, "llama-server ended"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_ready(url):
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False
