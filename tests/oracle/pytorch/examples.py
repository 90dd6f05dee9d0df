"""Tiny networks with random weights, under the keys of GPT-2 and of timm's ResNet, for the models in examples/."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def plain(tensor: Tensor) -> dict[str, Any]:
    return {"shape": list(tensor.shape), "values": tensor.flatten().tolist()}


def randomized(module: nn.Module) -> nn.Module:
    """Norms start as the identity, which would hide a parameter that is misused."""
    for key, tensor in module.state_dict().items():
        if tensor.ndim == 1:
            tensor.uniform_(*((0.5, 1.5) if key.endswith(("weight", "running_var")) else (-0.3, 0.3)))
    return module.eval()


def gpt2() -> dict[str, Any]:
    config = {"n_layer": 2, "n_head": 3, "n_embd": 12, "n_positions": 24, "vocab_size": 26}
    width, heads = config["n_embd"], config["n_head"]
    options = {"activation": lambda x: F.gelu(x, approximate="tanh"), "norm_first": True}
    layers = [nn.TransformerEncoderLayer(width, heads, 4 * width, **options) for _ in range(config["n_layer"])]
    randomized(nn.ModuleList(layers))
    final = randomized(nn.LayerNorm(width))
    words, positions = torch.randn(config["vocab_size"], width) * 0.3, torch.randn(config["n_positions"], width)

    def logits(ids: list[int]) -> Tensor:
        x = words[ids] + positions[: len(ids)]
        for layer in layers:
            x = layer(x, nn.Transformer.generate_square_subsequent_mask(len(ids)))
        return final(x) @ words.T

    weights = {"wte.weight": words, "wpe.weight": positions, "ln_f.weight": final.weight, "ln_f.bias": final.bias}
    names = {
        "self_attn.in_proj_": "attn.c_attn.",
        "self_attn.out_proj.": "attn.c_proj.",
        "linear1.": "mlp.c_fc.",
        "linear2.": "mlp.c_proj.",
        "norm1.": "ln_1.",
        "norm2.": "ln_2.",
    }
    for i, layer in enumerate(layers):
        for theirs, ours in names.items():
            weights |= {f"h.{i}.{ours}{kind}": layer.state_dict()[theirs + kind].t() for kind in ("weight", "bias")}

    prompt = [7, 4, 11, 11, 14]
    ids = list(prompt)
    while len(ids) < config["n_positions"]:
        ids.append(int(logits(ids)[-1].argmax()))
    weights = {f"transformer.{key}": plain(tensor) for key, tensor in weights.items()}
    return {"config": config, "weights": weights, "prompt": prompt, "ids": ids, "logits": plain(logits(ids))}


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = 1 if inputs == outputs else 2
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        shrink = nn.Sequential(nn.Conv2d(inputs, outputs, 1, 2, bias=False), nn.BatchNorm2d(outputs))
        self.downsample = nn.Identity() if stride == 1 else shrink

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.bn2(self.conv2(F.relu(self.bn1(self.conv1(x))))) + self.downsample(x))


def resnet() -> dict[str, Any]:
    layers = OrderedDict(conv1=nn.Conv2d(3, 4, 7, 2, 3, bias=False), bn1=nn.BatchNorm2d(4))
    layers |= {"act1": nn.ReLU(), "maxpool": nn.MaxPool2d(3, 2, 1)}
    for i, (inputs, outputs) in enumerate([(4, 4), (4, 5), (5, 6), (6, 8)]):
        layers[f"layer{i + 1}"] = nn.Sequential(Block(inputs, outputs), Block(outputs, outputs))
    layers |= {"pool": nn.AdaptiveAvgPool2d(1), "flatten": nn.Flatten(), "fc": nn.Linear(8, 7)}
    network = randomized(nn.Sequential(layers))
    for module in network.modules():
        # The default weights are so small that the logits would hardly depend on the image.
        if isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight)

    pixels = torch.randint(256, (2, 45, 45, 3))
    mean, std = [0.5, 0.4, 0.3], [0.2, 0.25, 0.3]
    images = ((pixels / 255 - torch.tensor(mean)) / torch.tensor(std)).permute(0, 3, 1, 2)
    preprocessing = {"input_size": [3, 45, 45], "crop_pct": 1, "mean": mean, "std": std}
    return {
        "config": {"architecture": "resnet18", "num_classes": 7, "pretrained_cfg": preprocessing},
        "weights": {key: plain(tensor) for key, tensor in network.state_dict().items()},
        "pixels": plain(pixels),
        "images": plain(images),
        "logits": plain(network(images)),
    }


def cases() -> Iterator[dict[str, Any]]:
    for make in (gpt2, resnet):
        with torch.random.fork_rng(), torch.no_grad():
            torch.manual_seed(3)
            case = make()
        yield {"name": make.__name__, **case}
