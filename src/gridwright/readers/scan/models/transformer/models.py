"""Fetch the two models, and run them on a picture."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import numpy as np
from PIL import Image
from safetensors import SafetensorError
from safetensors.numpy import load_file

from gridwright.errors import OptionError, SourceError
from gridwright.readers.scan import onnx_sessions
from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.models.transformer import graph

DETECTION = "table-transformer-detection"
STRUCTURE = "table-transformer-structure-recognition-v1.1-all"
_WEIGHTS = "model.safetensors"
_LONGER_SIDE = 800
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Detections(NamedTuple):
    """What a model sees, the surest first."""

    labels: Array
    scores: Array
    boxes: Array  # as shares of the picture's width and height

    def boxes_of(self, label: int, least: float = 0.5) -> Array:
        boxes: Array = self.boxes[(self.labels == label) & (self.scores >= least)]
        return boxes


def detect(picture: Image.Image, model: str, source: bool | str) -> Detections:
    """`source` is the `table_model` option."""
    zoom = _LONGER_SIDE / max(picture.size)
    width, height = (max(graph.STRIDE, round(side * zoom)) for side in picture.size)
    fitted = picture.convert("RGB").resize((width, height), Image.Resampling.BILINEAR)
    pixels = ((np.asarray(fitted) / 255 - _MEAN) / _DEVIATION).astype(np.float32)
    feed = {
        "pixels": pixels.transpose(2, 0, 1)[None],
        "positions": graph.position_encoding(height, width),
    }
    odds, boxes = _network(model, source).run(None, feed)
    order = np.argsort(-odds.max(axis=1))
    centres, halves = boxes[order, :2], boxes[order, 2:] / 2
    corners = np.hstack([centres - halves, centres + halves]).astype(float)
    return Detections(odds.argmax(axis=1)[order], odds.max(axis=1)[order], corners)


@cache
def _network(model: str, source: bool | str) -> Any:
    path = _downloaded(model) if source is True else Path(str(source), model, _WEIGHTS)
    try:
        return onnx_sessions.session(graph.build(load_file(path)))
    except (OSError, SafetensorError, KeyError) as error:
        raise OptionError(f"table_model: {path} does not hold microsoft/{model}") from error


def _downloaded(model: str) -> Path:
    """Hugging Face's client keeps the file in its cache, and shows progress on stderr."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(f"microsoft/{model}", _WEIGHTS), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(f"microsoft/{model}", _WEIGHTS))
    except (OSError, httpx2.HTTPError) as error:
        raise SourceError(
            f"cannot download microsoft/{model} ({type(error).__name__}); "
            "table_model can also name a folder that holds it"
        ) from error
