"""Small projects, and a way to run their stages without paying for a process each."""

import contextlib
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path
from unittest import mock

import networkx
from dvc.repo import Repo
from ruamel.yaml import YAML

from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.init import init

ROOT = Path(__file__).parents[2]


def preset(name):
    return read_yaml(ROOT / "presets" / f"{name}.yaml")


def write_params(project, params):
    YAML().dump(params, project / "params.yaml")


def new_project(folder, params):
    init(folder, "demo")
    write_params(folder, params)
    return folder


def stages_in_order(project):
    with Repo(str(project)) as repo:
        return list(networkx.dfs_postorder_nodes(repo.index.graph))


def declared_params(stage, params):
    """Only the params that dvc.yaml declares for this stage."""
    (declared,) = stage.params
    if not declared.params:
        return params
    kept = {}
    for path in declared.params:
        section, _, key = path.partition(".")
        kept[section] = {key: params[section][key]} if key else params[section]
    return kept


def run_in_process(project, wanted=lambda name: True):
    """Run dvc.yaml's commands in DVC's order. A stage that reads an undeclared param fails."""
    params = read_yaml(project / "params.yaml")
    with contextlib.chdir(project):
        for stage in stages_in_order(project):
            if not wanted(stage.addressing):
                continue
            for out in stage.outs:
                shutil.rmtree(out.fs_path, ignore_errors=True)
            _python, _m, module_name, *arguments = shlex.split(stage.cmd)
            module = importlib.import_module(module_name)
            with mock.patch.object(module, "params", return_value=declared_params(stage, params)):
                module.main(arguments, standalone_mode=False)


def tiny_params():
    """Two studies on drawn scenes, which need no face detection."""
    params = preset("demo")
    data = {"features": "scenes", "split": "scenes"}
    params["pretrain"] |= {"scale": "arithmetic", "seeds": 1}
    params["baseline"]["seeds"] = 1
    return params | {
        "download": {"scenes": {"draw": {"scenes": 120}}},
        "align": {"scenes": {"size": 32}},
        "sample": {"scenes": {"dataset": "scenes"}},
        "embed": {"scenes": {"dataset": "scenes", "encoder": "small", "size": 32}},
        "comparators": {"order": data},
        "clusterings": {},
        "baselines": {"mv": dict(data)},
        "adapt": {},
        "runs": {"order": {"study": "a", "model": "order"}, "mv": {"study": "b", "model": "mv"}},
        "report": {"headline": ["order"]},
    }


def set_param(project, section, **values):
    params = read_yaml(project / "params.yaml")
    params[section] |= values
    write_params(project, params)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def activated(**environment):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return os.environ | {"PATH": path, "SHELL": "/bin/sh", "CUDA_VISIBLE_DEVICES": ""} | environment


def command(folder, *words, check=True, **environment):
    """Run a command as a user would, with this environment's programs on PATH."""
    done = subprocess.run(
        words, cwd=folder, env=activated(**environment), capture_output=True, text=True
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def ran(done):
    return set(re.findall(r"Running stage '(.+)'", done.stdout))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
