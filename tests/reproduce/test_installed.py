"""The wheel, used away from the checkout and without activating its environment."""

import json
import os
import site
import sys
import venv
from pathlib import Path

from orderlearn.data.datasets.drawing import draw_scene
from tests.support.projects import ROOT, command, tiny_params, write_params


def test_init_repro_fit_and_predict_work_from_a_wheel(tmp_path):
    command(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path))
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    # The dependencies are borrowed. Their folder's own .pth files, and so the checkout, are not.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    (wheel,) = tmp_path.glob("*.whl")
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed", str(wheel)]
    command(tmp_path, environment / "bin/python", *install)

    def orderlearn(folder, *words):
        return command(folder, environment / "bin/orderlearn", *words, PATH=os.defpath).stdout

    where = command(
        tmp_path, environment / "bin/python", "-c", "import orderlearn as o; print(o.__file__)"
    )
    assert Path(where.stdout.strip()).is_relative_to(packages)
    orderlearn(tmp_path, "init", "study")
    write_params(tmp_path / "study", tiny_params())
    assert "order: MAE" in orderlearn(tmp_path / "study", "repro", "--study", "a")
    assert (
        json.loads((tmp_path / "study/reports/demo/metrics.json").read_text())["order"]["n"] == 24
    )
    assert str(tmp_path) not in (tmp_path / "study/dvc.lock").read_text()

    for number in range(20):
        (tmp_path / f"set/{number % 2}").mkdir(parents=True, exist_ok=True)
        draw_scene(number % 2, number).save(tmp_path / f"set/{number % 2}/{number}.png")
    orderlearn(tmp_path, "fit", "set", "--out", "model", "--encoder", "small", "--size", "32")
    assert (
        orderlearn(tmp_path, "predict", "model", "set/1/1.png")
        .splitlines()[1]
        .startswith("set/1/1.png,1,")
    )
