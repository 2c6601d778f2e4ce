"""Training and embedding while another program keeps one core busy, against the same when idle."""

import subprocess
import sys

import pandas as pd

from benchmarks.clock import timed
from benchmarks.data import crops_of
from orderlearn.api.options import EncoderOptions
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.encoders.frozen import FrozenEncoder
from orderlearn.encoders.settings import EncoderSettings
from orderlearn.methods.order.settings import PretrainSettings
from orderlearn.methods.order.train import pretrain
from orderlearn.models.card import Preprocessing
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs


def compare(rows: pd.DataFrame) -> dict[str, float]:
    rows = rows[:128].assign(row=range(len(rows[:128])), digest="", side="train")
    crops, small = (
        crops_of(rows["path"], 64),
        EncoderSettings(encoder="small", size=64, trained=True),
    )
    pixels = Inputs(Preprocessing(alignment=AlignSettings(), encoder=small), crops)
    encoder = FrozenEncoder(EncoderOptions().preprocessing().encoder)
    # The small network's steps are short, so its threads wait for each other the most.
    works = {
        "training": (pretrain, Examples.of(pixels, rows), PretrainSettings(epochs=30)),
        "embedding": (encoder, crops[:24]),
    }
    found = {}
    for name, work in works.items():
        timed(*work)
        found[f"{name}_idle"] = timed(*work)[0]
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
            try:
                found[f"{name}_busy"] = timed(*work)[0]
            finally:
                other.kill()
        found[f"{name}_slowdown"] = found[f"{name}_busy"] / found[f"{name}_idle"]
    return found
