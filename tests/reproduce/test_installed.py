"""The wheel, used away from the checkout and without activating its environment."""

import json
import os
import re
import site
import sys
import venv
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from orderlearn.data.datasets.drawing import draw_scene
from tests.support.projects import ROOT, command, contents, tiny_params, write_params

pytestmark = pytest.mark.slow

SOURCES = ["orderlearn", "stages", "presets", "pyproject.toml", "README.md", "LICENSE", "dvc.yaml"]
SOURCES += [".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"]


def wheel(folder):
    command(ROOT, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder))
    return str(*folder.glob("*.whl"))


def git_address(folder):
    """Commit the checkout as it is now to a repository of its own."""
    git = ["git", f"--git-dir={folder / 'source.git'}", "-c", "user.name=test"]
    git += ["-c", "user.email=test@example.invalid", f"--work-tree={ROOT}"]
    command(folder, "git", "init", "--bare", "source.git")
    command(ROOT, *git, "add", *SOURCES)
    command(ROOT, *git, "commit", "-m", "The source")
    return f"git+{(folder / 'source.git').as_uri()}"


def install(source, environment):
    venv.create(environment, symlinks=True)
    # The dependencies are borrowed. Their folder's own .pth files, and so the checkout, are not.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    python = environment / "bin/python"
    command(environment, python, "-m", "pip", "install", *offline, "--no-compile", source)
    where = command(environment, python, "-c", "import orderlearn as o; print(o.__file__)")
    assert Path(where.stdout.strip()).is_relative_to(packages)
    return packages / "orderlearn"


def test_a_git_address_installs_the_same_files_as_the_wheel(tmp_path):
    first, second = (
        contents(install(source(tmp_path), tmp_path / source.__name__))
        for source in (wheel, git_address)
    )
    names = {name for name in (*first, *second) if "__pycache__" not in name}
    assert "project/dvc.yaml" in names
    assert [name for name in names if first.get(name) != second.get(name)] == []


def test_the_commands_work_from_a_wheel(tmp_path):
    install(wheel(tmp_path), environment := tmp_path / "environment")

    def orderlearn(folder, *words):
        return command(folder, environment / "bin/orderlearn", *words, PATH=os.defpath).stdout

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
    assert len(orderlearn(tmp_path, "sort", "set", "--model", "model").splitlines()) == 21
    orderlearn(tmp_path, "export", "model", "--out", "model.onnx")
    assert (tmp_path / "model.onnx").exists()

    words = ["judge", "set", "--out", "pairs.csv", "--encoder", "small", "--size", "32"]
    words = [environment / "bin/orderlearn", *words, "--no-browser"]
    with Popen(words, cwd=tmp_path, stdout=PIPE, stderr=STDOUT, text=True) as judge:
        try:
            address = next(m[0] for line in judge.stdout if (m := re.search(r"http\S+", line)))
            page = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(address)
            assert b"judge.js" in page.read()
        finally:
            judge.terminate()
