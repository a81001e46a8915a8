"""Turns a BERT checkpoint into an int8 ONNX graph, so that running it needs no PyTorch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

LAYERS, HEADS, WIDTH = 12, 12, 384
# The middle layers say the most about what a token does in its sentence; the last is among the worst at it.
STATE_LAYERS = (6, 8, 10)
_CONTRIB = "com.microsoft"


def convert(checkpoint: Path, graph_file: Path, table_file: Path) -> None:
    """Write the graph, and beside it the token table, which is mapped into memory and mostly never read."""
    with safe_open(checkpoint, "numpy") as tensors:
        source = tensors.get_slice("embeddings.word_embeddings.weight")
        rows, step = source.get_shape()[0], 16_384
        table = np.lib.format.open_memmap(table_file, "w+", np.float16, (rows, WIDTH))
        for start in range(0, rows, step):
            table[start : start + step] = source[start : min(start + step, rows)]
        table.flush()
        onnx.save(_Builder(tensors.get_tensor).model(), graph_file)


class _Builder:
    def __init__(self, tensor: Callable[[str], NDArray[np.float32]]) -> None:
        self._tensor = tensor
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        places = self._tensor("embeddings.position_embeddings.weight")
        places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        states = [self._norm("tokens", self._node("Gather", self._constant(places), "places"), "embeddings")]
        for layer in range(LAYERS):
            states.append(self._layer(states[-1], f"encoder.layer.{layer}"))
        self._nodes.append(helper.make_node("Concat", [states[n] for n in STATE_LAYERS], ["middle"], axis=-1))
        self._nodes.append(helper.make_node("Identity", [states[-1]], ["last"]))
        value = helper.make_tensor_value_info
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [value("tokens", TensorProto.FLOAT, [1, "n", WIDTH]), value("places", TensorProto.INT64, [1, "n"])],
            [value("middle", TensorProto.FLOAT, None), value("last", TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def _layer(self, state: str, name: str) -> str:
        parts = [self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=HEADS)
        state = self._norm(state, self._dense(attended, f"{name}.attention.output.dense"), f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_CONTRIB)
        return self._norm(state, self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        weight = self._tensor(f"{name}.weight").T
        # Seven bits: processors without VNNI add pairs of products in 16 bits, and eight would overflow there.
        scale = (np.abs(weight).max(axis=0) / 63).astype(np.float32)
        inputs = (np.round(weight / scale).astype(np.int8), scale, np.zeros(len(scale), np.int8))
        constants = map(self._constant, (*inputs, self._tensor(f"{name}.bias")))
        return self._node("DynamicQuantizeMatMul", state, *constants, domain=_CONTRIB)

    def _norm(self, state: str, added: str, name: str) -> str:
        weights = (self._constant(self._tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self._node("LayerNormalization", self._node("Add", state, added), *weights, epsilon=1e-12)

    def _node(self, operator: str, *inputs: str, **options: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **options))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name
