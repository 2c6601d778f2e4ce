import itertools
from functools import partial

import pytest

from orderlearn.api.outputs import writing
from orderlearn.core.files import files_in, locked
from tests.support.kills import killed_at, start


def write_report(folder, content):
    with writing(folder, overwrite=True) as scratch:
        (scratch / "figures").mkdir()
        for name in ("index.html", "figures/a.png"):
            (scratch / name).write_bytes(content)


def test_the_next_report_clears_what_a_killed_one_left_and_keeps_other_files(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/mine.png").write_bytes(b"mine")
    for step in itertools.count():
        write_report(tmp_path, b"old")
        assert {path.name for path in tmp_path.iterdir()} == {"figures", "index.html"}
        assert [file.read_bytes() for file in files_in(tmp_path)] == [b"old", b"mine", b"old"]
        if not killed_at(step, partial(write_report, tmp_path, b"new")):
            break
        assert (tmp_path / "index.html").read_bytes() in (b"old", b"new")


def test_an_error_while_writing_changes_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), writing(tmp_path, overwrite=False) as scratch:
        (scratch / "index.html").touch()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_lock_excludes_others_although_its_file_is_deleted_each_time(tmp_path):
    def take_turns():
        for _ in range(300):
            with locked(tmp_path / "lock"):
                (tmp_path / "inside").touch(exist_ok=False)
                (tmp_path / "inside").unlink()

    runs = [start(take_turns) for _ in range(4)]
    for run in runs:
        run.join()
    assert [run.exitcode for run in runs] == [0] * 4
    assert list(tmp_path.iterdir()) == []
