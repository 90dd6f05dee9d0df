"""Writes a network for onnxruntime from its safetensors: write_onnx.py gpt2|resnet CHECKPOINT OUTPUT

It uses the fused operators that onnxruntime's own tools would, and leaves batch norm for its optimizer to fold.
"""

import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors.numpy import load_file

FUSED = "com.microsoft"


class Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = {key.removeprefix("transformer."): array for key, array in weights.items()}
        self.nodes = []

    def op(self, kind: str, *inputs: str, output: str = "", more: tuple[str, ...] = (), **attributes) -> str:
        output = output or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output, *more], **attributes))
        return output

    def layer(self, kind: str, name: str, x: str, *others: str, **attributes) -> str:
        return self.op(kind, x, f"{name}.weight", f"{name}.bias", *others, **attributes)

    def serialize(self, inputs: list[ValueInfoProto], outputs: list[str]) -> bytes:
        used = {name for node in self.nodes for name in node.input}
        constants = [numpy_helper.from_array(array, key) for key, array in self.weights.items() if key in used]
        graph = helper.make_graph(self.nodes, "network", inputs, [floats(name, None) for name in outputs], constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def floats(name: str, shape: list[int | str] | None) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def gpt2(g: Graph, layers: int = 6, heads: int = 12, head_width: int = 64) -> bytes:
    def dense(name: str, x: str) -> str:
        return g.op("Add", g.op("MatMul", x, f"{name}.weight"), f"{name}.bias")

    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in ("ids", "positions")]
    x = g.op("Add", g.op("Gather", "wte.weight", "ids"), g.op("Gather", "wpe.weight", "positions"))
    for i in range(layers):
        inputs.append(floats(f"past.{i}", [2, 1, heads, "earlier", head_width]))
        normal = g.layer("LayerNormalization", f"h.{i}.ln_1", x)
        options = {"domain": FUSED, "num_heads": heads, "unidirectional": 1, "more": (f"present.{i}",)}
        attended = g.layer("Attention", f"h.{i}.attn.c_attn", normal, "", f"past.{i}", **options)
        x = g.op("Add", x, dense(f"h.{i}.attn.c_proj", attended))
        wide = g.op("MatMul", g.layer("LayerNormalization", f"h.{i}.ln_2", x), f"h.{i}.mlp.c_fc.weight")
        x = g.op("Add", x, dense(f"h.{i}.mlp.c_proj", g.op("FastGelu", wide, f"h.{i}.mlp.c_fc.bias", domain=FUSED)))
    g.weights |= {"last": np.array(-1, np.int64), "head": np.ascontiguousarray(g.weights["wte.weight"].T)}
    g.op("MatMul", g.op("Gather", g.layer("LayerNormalization", "ln_f", x), "last", axis=1), "head", output="logits")
    return g.serialize(inputs, ["logits", *(f"present.{i}" for i in range(layers))])


def resnet(g: Graph) -> bytes:
    def conv_norm(conv: str, norm: str, x: str, stride: int = 1) -> str:
        padding = g.weights[f"{conv}.weight"].shape[-1] // 2
        y = g.op("Conv", x, f"{conv}.weight", strides=[stride] * 2, pads=[padding] * 4)
        return g.layer("BatchNormalization", norm, y, f"{norm}.running_mean", f"{norm}.running_var")

    x = g.op("Relu", conv_norm("conv1", "bn1", "images", 2))
    x = g.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{i}" for layer in (1, 2, 3, 4) for i in (0, 1)):
        shrinks = f"{block}.downsample.0.weight" in g.weights
        y = g.op("Relu", conv_norm(f"{block}.conv1", f"{block}.bn1", x, 2 if shrinks else 1))
        y = conv_norm(f"{block}.conv2", f"{block}.bn2", y)
        shortcut = conv_norm(f"{block}.downsample.0", f"{block}.downsample.1", x, 2) if shrinks else x
        x = g.op("Relu", g.op("Add", y, shortcut))
    g.layer("Gemm", "fc", g.op("Flatten", g.op("GlobalAveragePool", x)), transB=1, output="logits")
    return g.serialize([floats("images", [1, 3, 224, 224])], ["logits"])


if __name__ == "__main__":
    network, checkpoint, output = sys.argv[1:]
    Path(output).write_bytes({"gpt2": gpt2, "resnet": resnet}[network](Graph(load_file(checkpoint))))
