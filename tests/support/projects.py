"""Small projects, and a way to run their stages without starting a process for each."""

import contextlib
import importlib
import json
import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path
from unittest import mock

from ruamel.yaml import YAML

from orderlearn.core.files import remove
from orderlearn.core.settings import read_yaml
from orderlearn.reproduce.init import init
from orderlearn.reproduce.presets import preset_text

ROOT = Path(__file__).parents[2]


def preset(name):
    return YAML(typ="safe").load(preset_text(ROOT, name))


def write_params(project, params):
    YAML().dump(params, project / "params.yaml")


def new_project(folder, params):
    init(folder, "demo")
    write_params(folder, params)
    return folder


def stages_of(project):
    """Yield each stage's name and definition, filled in. dvc.yaml lists them in a valid order."""
    params = read_yaml(project / "params.yaml")
    for name, stage in read_yaml(project / "dvc.yaml")["stages"].items():
        for key, item in (
            params.get(stage["foreach"][2:-1], {}).items() if "do" in stage else [("", {})]
        ):
            values = {"preset": params["preset"], "key": key}
            values |= {f"item.{field}": value for field, value in item.items()}
            text = json.dumps(stage.get("do", stage))
            for variable, value in values.items():
                text = text.replace(f"${{{variable}}}", str(value))
            yield f"{name}@{key}" if key else name, json.loads(text)


def outputs_of(stage):
    outs = [out for kind in ("outs", "metrics", "plots") for out in stage.get(kind, ())]
    return [out if isinstance(out, str) else next(iter(out)) for out in outs]


def declared_params(stage, params):
    """Return only the params that dvc.yaml declares for this stage."""
    if stage["params"] == [{"params.yaml": None}]:
        return params
    kept = {}
    for path in stage["params"]:
        section, _, key = path.partition(".")
        kept[section] = {key: params[section][key]} if key else params[section]
    return kept


def run_in_process(project, wanted=lambda name: True):
    """Run dvc.yaml's commands in this process. A stage that reads an undeclared param fails."""
    params = read_yaml(project / "params.yaml")
    with contextlib.chdir(project):
        for name, stage in stages_of(project):
            if not wanted(name):
                continue
            for out in outputs_of(stage):
                remove(Path(out))
            _python, _m, module_name, *arguments = shlex.split(stage["cmd"])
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


def append(path, line):
    path.write_text(f"{path.read_text(encoding='utf-8')}\n{line}\n", encoding="utf-8")


def install_method(folder, name, source, **modules):
    """Make `folder` hold an installed package, whose entry point is the class Mine in `source`."""
    files = {f"{name}/{module}.py": text for module, text in modules.items()}
    files[f"{name}/__init__.py"] = source
    files[f"{name}-1.dist-info/METADATA"] = f"Name: {name}\nVersion: 1"
    files[f"{name}-1.dist-info/entry_points.txt"] = f"[orderlearn.methods]\n{name} = {name}:Mine"
    for file, text in files.items():
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text(text)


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
