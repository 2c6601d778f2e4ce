"""Turning a network into an ONNX graph that takes a batch of any size."""

import logging
import warnings
from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn

OPSET = 20


def graph_of(
    network: nn.Module, example: Tensor, name: str, outputs: Sequence[str]
) -> onnx.ModelProto:
    """`name` is the input's. The example needs a batch of two or more, or its size is kept."""
    for library in ("torch.onnx", "onnxscript"):
        logging.getLogger(library).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # They are about torch's own internals.
        program = torch.onnx.export(
            network.cpu().eval(),
            (example,),
            input_names=[name],
            output_names=outputs,
            dynamic_shapes=[{0: "images"}],
            opset_version=OPSET,
            verbose=False,
        )
    assert program
    model = program.model_proto
    # The exporter records each node's source file, and so the folders of the user's machine.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        part.ClearField("metadata_props")
    return model


class FromPixels(nn.Module):
    """Takes uint8 [N, H, W, 3], as Pillow gives it, and cuts off an encoder's margin."""

    def __init__(self, encoder: nn.Module, size: int, margin: int = 0) -> None:
        super().__init__()
        self.encoder, self.side = encoder, size + margin
        self.inner = slice(margin // 2, margin // 2 + size)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.encoder(pixels.permute(0, 3, 1, 2)[:, :, self.inner, self.inner].float())

    def graph(self) -> onnx.ModelProto:
        example = torch.zeros(2, self.side, self.side, 3, dtype=torch.uint8)
        return graph_of(self, example, "pixels", ["features"])
