"""Windows' rules for files, emulated on Linux. This is no substitute for a run on Windows."""

import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import orderlearn
from orderlearn.core.files import remove
from orderlearn.core.work import forget_finished, working_on
from orderlearn.data.datasets.drawing import draw_scene
from stages import common
from tests.support.projects import new_project, run_in_process, tiny_params

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the emulation reads /proc"),
]


def refuse_if_in_use(path):
    if not Path(path).exists():
        return
    # psutil's own list of mapped files is many times slower to make.
    mapped = re.findall("/.*", Path("/proc/self/maps").read_text())
    prefix = f"{Path(path).resolve()}/"
    for file in [*mapped, *(opened.path for opened in psutil.Process().open_files())]:
        if f"{file}/".startswith(prefix):
            raise PermissionError(13, "The file is being used by a process", file)


def refuse_to_delete(path):
    refuse_if_in_use(path)
    for file in [Path(path), *Path(path).rglob("*")]:
        if file.is_file() and not file.stat().st_mode & stat.S_IWRITE:
            raise PermissionError(13, "The file is read-only", str(file))


def refuse_to_replace(source, target):
    if Path(target).is_dir():
        raise PermissionError(13, "A folder cannot be replaced", str(target))
    refuse_if_in_use(source)
    refuse_to_delete(target)


@pytest.fixture
def windows(monkeypatch):
    def guard(module, name, rule):
        original = getattr(module, name)

        def guarded(*paths, **options):
            if options.get("dir_fd") is None:  # otherwise it is a step of rmtree
                rule(*paths)
            return original(*paths, **options)

        monkeypatch.setattr(module, name, guarded)

    for module, name in ((os, "unlink"), (os, "remove"), (shutil, "rmtree")):
        guard(module, name, refuse_to_delete)
    for name in ("rename", "replace"):
        guard(os, name, refuse_to_replace)


def test_the_emulation_refuses_open_and_mapped_files(windows, tmp_path):
    np.save(tmp_path / "mapped.npy", np.zeros(9))
    mapped = np.load(tmp_path / "mapped.npy", mmap_mode="r")
    with pytest.raises(PermissionError):
        (tmp_path / "mapped.npy").replace(tmp_path / "moved.npy")
    del mapped
    with (tmp_path / "open").open("wb"), pytest.raises(PermissionError):
        shutil.rmtree(tmp_path)


def test_every_stage_runs(tmp_path, request):
    project = new_project(tmp_path, tiny_params())
    request.getfixturevalue("windows")
    run_in_process(project)
    assert (project / "reports/demo/index.html").exists()
    assert list(project.rglob("*.partial")) == []


def test_kept_checkpoints_are_deleted_later(windows, tmp_path):
    out = tmp_path / "demo/trained/order"
    with working_on(out, lambda: "key", keep=True) as work:
        (work.checkpoints / "loop0.pt").touch()
    forget_finished(tmp_path, before=float("inf"))
    assert list(out.parent.iterdir()) == [out]


def test_a_model_is_saved_over_itself_while_it_is_loaded(windows, tmp_path):
    for number in range(30):
        (folder := tmp_path / "images" / str(number % 3)).mkdir(parents=True, exist_ok=True)
        draw_scene(number % 3 / 2, number).save(folder / f"{number}.jpg")
    out = tmp_path / "model"
    orderlearn.fit(tmp_path / "images", out, encoder="small", size=32, epochs=1)
    model = orderlearn.load(out)
    model.save(out, overwrite=True)
    assert sorted(path.name for path in out.iterdir()) == ["model.json", "weights.safetensors"]
    assert orderlearn.load(out).card == model.card


def test_read_only_files_are_removed(windows, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/weights").touch(0o444)
    remove(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_the_launcher_keeps_its_backslashes_and_is_waited_for(monkeypatch):
    commands = []
    monkeypatch.setattr(subprocess, "call", lambda command: commands.append(command) or 3)
    with pytest.raises(SystemExit, match="3"), monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        common._launch(r"C:\env\torchrun --nproc-per-node 2", ["-m", "stages.embed", "a b"])
    assert commands == [r'C:\env\torchrun --nproc-per-node 2 -m stages.embed "a b"']
