"""Small projects, and a way to run their stages without paying for a process each."""

import contextlib
import importlib
import shlex
import shutil
from pathlib import Path
from unittest import mock

import networkx
from dvc.repo import Repo
from ruamel.yaml import YAML

from orderlearn.core.settings import read_yaml
from orderlearn.pipeline.init import init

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
