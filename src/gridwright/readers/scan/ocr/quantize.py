"""Two edits to the bundled recognition model that together make it four times as quick."""

from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from onnx.numpy_helper import to_array
from PIL import Image, ImageDraw, ImageFont

from gridwright.readers.scan import onnx_sessions
from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.onnx_graphs import OnnxGraph

_LARGEST_WEIGHT = 64  # with all 8 bits, sums overflow on processors without VNNI
_SAMPLE = "Net income 1,204.75 (38%) a day"


class _Layer(NamedTuple):
    """Two nodes, and the tensors that they multiply by and add."""

    product: Any
    add: Any
    weights: Any
    biases: Any


def quantized(path: Path) -> bytes:
    graph = OnnxGraph(path.read_bytes())
    odds = graph.body.output[0].name
    _take_any_height(graph)
    layers = _large_layers(graph)
    for layer, usual in zip(layers, _mean_inputs(graph, layers), strict=True):
        _multiply_in_bytes(graph, layer, usual)
    graph.model.opset_import.add(domain="com.microsoft", version=1)  # onnxruntime's own operators
    return graph.serialize(odds)


def _take_any_height(graph: OnnxGraph) -> None:
    """It is trained on lines 48 pixels high, and pools the three rows that are left of them.

    With a mean over however many rows there are, it reads clear print as well from 32.
    """
    graph.body.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del graph.body.value_info[:]
    [pool] = (node for node in graph.body.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = 1
    pool.input[0] = graph.op("ReduceMean", pool.input[0], axes=[2])


def _large_layers(graph: OnnxGraph) -> list[_Layer]:
    """Those that mix the channels of every pixel, and the last, which scores 18,000 characters."""
    stored = {tensor.name: tensor for tensor in graph.body.initializer}
    layers = [
        _Layer(product, add, stored[product.input[1]], stored[add.input[1]])
        for product, add in pairwise(graph.body.node)
        if product.op_type in ("Conv", "MatMul") and add.op_type == "Add"
    ]
    return [*(layer for layer in layers if _mixes_pixel(*layer.weights.dims)), layers[-1]]


def _mixes_pixel(outputs: int, inputs: int, *kernel: int) -> bool:
    """Unlike the layers that weigh a whole line's channels, and go through a fourth as many."""
    return kernel == (1, 1) and inputs >= 96 and 0.5 <= outputs / inputs <= 2


def _mean_inputs(graph: OnnxGraph, layers: list[_Layer]) -> list[Array]:
    """What each channel of each layer is given on average, for an ordinary line of text."""
    line = Image.new("L", (400, 32), 255)
    ImageDraw.Draw(line).text((4, 0), _SAMPLE, 0, ImageFont.load_default(26))
    probe = onnx_sessions.session(graph.serialize(*(layer.product.input[0] for layer in layers)))
    inputs = probe.run(None, onnx_sessions.feed(probe, np.asarray(line)[None]))
    return [given.mean(axis=(0, 2, 3) if given.ndim == 4 else (0, 1)) for given in inputs]


def _multiply_in_bytes(graph: OnnxGraph, layer: _Layer, usual: Array) -> None:
    features, weights = layer.product.input[0], to_array(layer.weights)
    if is_picture := weights.ndim == 4:
        features, weights = graph.op("Transpose", features, perm=[0, 2, 3, 1]), weights.squeeze().T
    scales = np.abs(weights).max(axis=0) / _LARGEST_WEIGHT + 1e-9
    rounded = np.rint(weights / scales)
    # Rounding shifts each output, and the shifts add up to misread letters unless they are undone.
    biases = to_array(layer.biases).ravel() + usual @ weights - usual @ rounded * scales
    inputs = features, rounded.astype(np.int8), scales, "", biases
    result = graph.op("com.microsoft.DynamicQuantizeMatMul", *inputs)
    if is_picture:
        result = graph.op("Transpose", result, perm=[0, 3, 1, 2])
    for node in (layer.product, layer.add):
        node.op_type, node.input[:] = "Identity", [result]
        del node.attribute[:]
    graph.body.initializer.remove(layer.weights)
