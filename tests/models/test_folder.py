import errno
import hashlib
import itertools
import json
import os
from functools import partial

import pytest

from orderlearn import UserError
from orderlearn.api.outputs import check_out
from orderlearn.models.folder import read_weights, write_model
from tests.support.kills import killed_at, start

FILES = {"model.json", "weights.safetensors"}


def write(folder, weights):
    write_model(folder, json.dumps({"sha256": hashlib.sha256(weights).hexdigest()}), weights)


def read(folder):
    return read_weights(folder, json.loads((folder / "model.json").read_bytes()).get("sha256"))


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("checksum", [True, False])
def test_a_kill_at_any_step_leaves_the_old_model_or_the_new(tmp_path, checksum):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    found = []
    for step in itertools.count():
        write(tmp_path, b"old")
        assert names(tmp_path) == FILES | {"notes.txt"}
        if not checksum:  # as in the first format
            (tmp_path / "model.json").write_bytes(b"{}")
        killed = killed_at(step, partial(write, tmp_path, b"new"))
        found.append(read(tmp_path))
        if not killed:
            break
    assert [weights for weights, _ in itertools.groupby(found)] == [b"old", b"new"]
    assert names(tmp_path) == FILES | {"notes.txt"}
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


def test_one_killed_run_after_another_loses_no_model_and_piles_nothing_up(tmp_path):
    write(tmp_path, b"first")
    for step in itertools.count():
        before, new = read(tmp_path), b"%d" % step
        killed = killed_at(step, partial(write, tmp_path, new))
        assert read(tmp_path) in (before, new)
        assert len(names(tmp_path) - FILES) <= 3  # a lock, a draft and pending weights
        if not killed:
            break


def test_a_killed_first_run_does_not_make_the_next_need_overwrite(tmp_path):
    for step in itertools.count():
        folder = tmp_path / str(step)
        killed_at(step, partial(write, folder, b"new"))
        if (folder / "model.json").exists():
            assert read(folder) == b"new"
            break
        check_out(folder, overwrite=False)


@pytest.mark.parametrize("failing", [0, 1])
def test_a_full_disk_leaves_the_old_model_alone(tmp_path, monkeypatch, failing):
    write(tmp_path, b"old")
    calls = itertools.count()

    def fsync(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(UserError, match="No space left"):
        write(tmp_path, b"new")
    assert (read(tmp_path), names(tmp_path)) == (b"old", FILES)


def test_runs_at_once_leave_one_whole_model(tmp_path):
    def keep_writing(run):
        for number in range(20):
            write(tmp_path, b"%d of %d" % (number, run))

    runs = [start(partial(keep_writing, run)) for run in range(4)]
    for run in runs:
        run.join()
    assert [run.exitcode for run in runs] == [0] * 4
    assert read(tmp_path).startswith(b"19 of")
    assert names(tmp_path) == FILES


def test_another_model_s_weights_are_refused(tmp_path):
    write(tmp_path, b"own")
    (tmp_path / "weights.safetensors").write_bytes(b"other")
    with pytest.raises(UserError, match="another model's"):
        read(tmp_path)
