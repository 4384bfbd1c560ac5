"""Build and edit ONNX models."""

import runpy
from itertools import count
from typing import Any

import numpy as np

from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.onnx_sessions import package_folder

# Only the format's schema is needed. Importing the onnx package takes as long as reading a page.
_SCHEMA = runpy.run_path(str(package_folder("onnx") / "onnx_ml_pb2.py"))
_TENSOR, _ATTRIBUTE = _SCHEMA["TensorProto"], _SCHEMA["AttributeProto"]
_TYPES = {"float32": _TENSOR.FLOAT, "int8": _TENSOR.INT8, "int64": _TENSOR.INT64}


class OnnxGraph:
    """Values go by their names. Nodes may stand in any order, as onnxruntime sorts them."""

    def __init__(self, model: bytes = b"") -> None:
        self.model = _SCHEMA["ModelProto"].FromString(model)
        self.body = self.model.graph
        self.numbers = count()

    def op(self, kind: str, *inputs: str | Array, **attributes: int | list[int]) -> str:
        """Add a node, and name its output. Its kind may begin with a domain."""
        domain, _, kind = kind.rpartition(".")
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output = f"node{next(self.numbers)}"
        node = self.body.node.add(op_type=kind, domain=domain, input=names, output=[output])
        for name, value in attributes.items():
            if isinstance(value, int):
                node.attribute.add(name=name, type=_ATTRIBUTE.INT, i=value)
            else:
                node.attribute.add(name=name, type=_ATTRIBUTE.INTS, ints=value)
        return output

    def constant(self, values: Array) -> str:
        name = f"constant{next(self.numbers)}"
        kind, data = _TYPES[values.dtype.name], values.tobytes()
        self.body.initializer.add(name=name, dims=values.shape, data_type=kind, raw_data=data)
        return name

    def take(self, *names: str) -> None:
        """Declare inputs, of any shape."""
        for name in names:
            self.body.input.add(name=name).type.tensor_type.elem_type = _TENSOR.FLOAT

    def giving(self, *names: str) -> bytes:
        """The model, with these values as its outputs."""
        del self.body.output[:]
        for name in names:
            self.body.output.add(name=name)
        return bytes(self.model.SerializeToString())


def floats(tensor: Any) -> Array:
    return np.frombuffer(tensor.raw_data, np.float32).reshape(tensor.dims)
