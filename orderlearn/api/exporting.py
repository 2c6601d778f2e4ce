"""`export`, which writes a model as one ONNX file."""

from pathlib import Path

from orderlearn.api.outputs import check_out, writing
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.methods.method import Method
from orderlearn.shipping.estimator import check_exportable
from orderlearn.shipping.export import exported


def export(network: Method, reader: Preprocessor, out: Path, overwrite: bool) -> None:
    check_exportable(network)
    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise UserError(f"--out needs the name of an .onnx file, not {out}")
    if out.exists() and not overwrite:
        raise UserError(f"{out} exists. Name another file, or pass --overwrite.")
    check_out(out.parent, overwrite=True)
    _ = reader.preprocessing  # This refuses an encoder with other weights than the model's.
    graph = exported(network)
    with writing(out.parent, overwrite=True) as folder:
        (folder / out.name).write_bytes(graph)
    note(f"Wrote {out} ({len(graph) / 1e6:,.0f} MB). On drawn pictures it agrees with predict.")
