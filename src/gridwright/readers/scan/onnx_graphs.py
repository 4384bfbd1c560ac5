"""Build and edit ONNX models."""

from itertools import count
from typing import Any

from onnx import ModelProto, TensorProto, helper, numpy_helper

from gridwright.readers.scan.image.morphology import Array


class OnnxGraph:
    """Values go by their names. Nodes may stand in any order, as onnxruntime sorts them."""

    def __init__(self, model: bytes = b"") -> None:
        self.model = ModelProto.FromString(model)
        self.body = self.model.graph
        self.numbers = count()

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        """Add a node, and name its output. Its kind may begin with a domain."""
        domain, _, kind = kind.rpartition(".")
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output = f"node{next(self.numbers)}"
        self.body.node.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, values: Array) -> str:
        name = f"constant{next(self.numbers)}"
        self.body.initializer.append(numpy_helper.from_array(values, name))
        return name

    def add_inputs(self, *names: str) -> None:
        """Of any shape."""
        for name in names:
            self.body.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def serialize(self, *outputs: str) -> bytes:
        del self.body.output[:]
        self.body.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        return bytes(self.model.SerializeToString())
