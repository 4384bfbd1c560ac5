"""The neural networks, on onnxruntime. Those for OCR come with the rapidocr package."""

import os
from functools import cache
from importlib.metadata import files
from pathlib import Path
from typing import Any

import numpy as np

from gridwright.errors import MissingExtraError, OptionError
from gridwright.readers.scan.image.morphology import Array, resized

_DETECTOR_SIDE = 1280  # pixels along the longer edge
_DETECTOR_STEP = 32


def session(model: Path | bytes) -> Any:
    """Load a model from its path or its bytes."""
    onnxruntime = _runtime()
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1  # inputs are small, so others would mostly wait
    settings.log_severity_level = 4
    return onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])


def bundled(role: str) -> Path:
    """The `det`, `rec` or `cls` model."""
    for path in sorted(files("rapidocr") or ()):
        if path.match(f"models/*_{role}_*.onnx"):
            return Path(path.locate())
    raise MissingExtraError("the installed rapidocr has no models: pip install rapidocr==3.10.0")


def own_model(path: str) -> Any:
    """The user's recognition model."""
    failures = _runtime().capi.onnxruntime_pybind11_state
    try:
        network = session(Path(path))
    except (
        failures.Fail,
        failures.InvalidArgument,
        failures.InvalidGraph,
        failures.InvalidProtobuf,
        failures.NoSuchFile,
    ) as error:
        raise OptionError(f"ocr_model: {path} is missing, or is no ONNX model") from error
    if [len(given.shape) for given in network.get_inputs()] != [4]:
        raise OptionError(f"ocr_model: {path} does not take pictures")
    return network


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read once, at import
    import onnxruntime

    return onnxruntime


def feed(network: Any, greys: Array) -> dict[str, Array]:
    """A stack of grey pictures as an OCR network takes it."""
    levels = greys.astype(np.float32) / 127.5 - 1
    return {network.get_inputs()[0].name: np.repeat(levels[:, None], 3, axis=1)}


def run(network: Any, greys: Array) -> Array:
    output: Array = network.run(None, feed(network, greys))[0]
    return output


def text_mask(grey: Array) -> Array:
    """The middle of each line of text, told from the clutter around a photographed page."""
    height, width = grey.shape
    steps = min(1.0, _DETECTOR_SIDE / max(height, width)) / _DETECTOR_STEP
    small = resized(
        grey, *(max(1, round(side * steps)) * _DETECTOR_STEP for side in (width, height))
    )
    return resized(run(_network("det"), small[None])[0, 0], width, height) > 0.3


def upside_down_probability(lines: list[Array]) -> float:
    """From 0 to 1, for pictures of lines that all lie the same way."""
    stack = np.full((len(lines), 48, 192), 128, np.uint8)
    for slot, line in zip(stack, lines, strict=True):
        fitted = resized(line, 48 * line.shape[1] / line.shape[0], 48)[:, :192]
        slot[:, : fitted.shape[1]] = fitted
    return float(run(_network("cls"), stack)[:, 1].mean())


@cache
def _network(role: str) -> Any:
    return session(bundled(role))
