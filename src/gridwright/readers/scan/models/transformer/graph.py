"""Build Table Transformer's ONNX graph from its weights, so that running it needs no torch.

It is DETR: a ResNet-18, and six encoder and six decoder layers that normalise first.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.onnx_graphs import OnnxGraph

WIDTH, STRIDE = 256, 32
_HEADS, _LAYERS = 8, 6
_BACKBONE = "model.backbone.conv_encoder.model."
# The two models name their ResNet's parts differently.
_TO_TIMM_NAMES: tuple[tuple[str, Any], ...] = (
    (r"embedder\.embedder\.convolution", "conv1"),
    (r"embedder\.embedder\.normalization", "bn1"),
    (r"encoder\.stages\.(\d)\.layers", lambda stage: f"layer{int(stage[1]) + 1}"),
    (r"layer\.(\d)\.convolution", lambda layer: f"conv{int(layer[1]) + 1}"),
    (r"layer\.(\d)\.normalization", lambda layer: f"bn{int(layer[1]) + 1}"),
    (r"shortcut\.convolution", "downsample.0"),
    (r"shortcut\.normalization", "downsample.1"),
)


def build(weights: Mapping[str, Array]) -> bytes:
    """From `pixels` and `positions` to each query's class `odds` and its box."""
    graph = _Detr(weights)
    states = graph.decoder(graph.encoder(graph.backbone("pixels")))
    odds = graph.op("Softmax", graph.linear(states, "class_labels_classifier"))
    for layer in range(3):
        states = graph.linear(states, f"bbox_predictor.layers.{layer}")
        states = graph.op("Relu" if layer < 2 else "Sigmoid", states)
    graph.add_inputs("pixels", "positions")
    return graph.serialize(odds, states)


def position_encoding(height: int, width: int) -> Array:
    """The sine encoding of each position that the backbone leaves of a picture of this size."""
    rows, cols = -(-height // STRIDE), -(-width // STRIDE)
    periods = 10_000 ** (np.arange(WIDTH // 4) / (WIDTH // 4))

    def waves(count: int) -> Array:
        angles = np.arange(1, count + 1)[:, None] / (count + 1e-6) * 2 * np.pi / periods
        return np.dstack([np.sin(angles), np.cos(angles)]).reshape(count, -1)

    both = np.hstack([np.repeat(waves(rows), cols, axis=0), np.tile(waves(cols), (rows, 1))])
    return both.astype(np.float32)


def _timm_name(name: str) -> str:
    for pattern, replacement in _TO_TIMM_NAMES:
        name = re.sub(pattern, replacement, name)
    return name.removeprefix(_BACKBONE).removeprefix("model.")


class _Detr(OnnxGraph):
    def __init__(self, weights: Mapping[str, Array]) -> None:
        super().__init__()
        self.model.ir_version = 8
        self.model.opset_import.add(version=17)
        self.weights = {_timm_name(name): values for name, values in weights.items()}

    def parts(self, name: str, *parts: str) -> list[Array]:
        return [self.weights[f"{name}.{part}"] for part in parts or ("weight", "bias")]

    def linear(self, x: str, name: str) -> str:
        return self.op("Gemm", x, *self.parts(name), transB=1)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.parts(name))

    def convolution(self, x: str, name: str, norm: str, stride: int) -> str:
        kernel = self.weights[f"{name}.weight"]
        x = self.op("Conv", x, kernel, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)
        statistics = self.parts(norm, "weight", "bias", "running_mean", "running_var")
        return self.op("BatchNormalization", x, *statistics)

    def backbone(self, x: str) -> str:
        x = self.op("Relu", self.convolution(x, "conv1", "bn1", 2))
        x = self.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage in range(1, 5):
            x = self.residual(x, f"layer{stage}.0", 2 if stage > 1 else 1)
            x = self.residual(x, f"layer{stage}.1", 1)
        x = self.op("Conv", x, *self.parts("input_projection"))
        return self.op("Transpose", self.op("Reshape", x, np.array([WIDTH, -1], np.int64)))

    def residual(self, x: str, name: str, stride: int) -> str:
        y = self.op("Relu", self.convolution(x, f"{name}.conv1", f"{name}.bn1", stride))
        y = self.convolution(y, f"{name}.conv2", f"{name}.bn2", 1)
        if stride > 1:
            x = self.convolution(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self.op("Relu", self.op("Add", x, y))

    def attention(self, name: str, query: str, key: str, value: str) -> str:
        def by_head(x: str, part: str, order: list[int]) -> str:
            shape = np.array([-1, _HEADS, WIDTH // _HEADS], np.int64)
            heads = self.op("Reshape", self.linear(x, f"{name}.{part}_proj"), shape)
            return self.op("Transpose", heads, perm=order)

        scores = self.op("MatMul", by_head(query, "q", [1, 0, 2]), by_head(key, "k", [1, 2, 0]))
        scores = self.op("Mul", scores, np.array((WIDTH // _HEADS) ** -0.5, np.float32))
        mixed = self.op("MatMul", self.op("Softmax", scores), by_head(value, "v", [1, 0, 2]))
        mixed = self.op("Transpose", mixed, perm=[1, 0, 2])
        mixed = self.op("Reshape", mixed, np.array([-1, WIDTH], np.int64))
        return self.linear(mixed, f"{name}.out_proj")

    def self_attention(self, x: str, name: str, position: str) -> str:
        y = self.norm(x, f"{name}.self_attn_layer_norm")
        placed = self.op("Add", y, position)
        return self.op("Add", x, self.attention(f"{name}.self_attn", placed, placed, y))

    def feed_forward(self, x: str, name: str) -> str:
        y = self.linear(self.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        return self.op("Add", x, self.linear(self.op("Relu", y), f"{name}.fc2"))

    def encoder(self, x: str) -> str:
        for name in (f"encoder.layers.{layer}" for layer in range(_LAYERS)):
            x = self.feed_forward(self.self_attention(x, name, "positions"), name)
        return self.norm(x, "encoder.layernorm")

    def decoder(self, memory: str) -> str:
        learnt = self.weights["query_position_embeddings.weight"]
        queries, x = self.constant(learnt), self.constant(np.zeros_like(learnt))
        keys = self.op("Add", memory, "positions")
        for name in (f"decoder.layers.{layer}" for layer in range(_LAYERS)):
            x = self.self_attention(x, name, queries)
            asking = self.op("Add", self.norm(x, f"{name}.encoder_attn_layer_norm"), queries)
            x = self.op("Add", x, self.attention(f"{name}.encoder_attn", asking, keys, memory))
            x = self.feed_forward(x, name)
        return self.norm(x, "decoder.layernorm")
