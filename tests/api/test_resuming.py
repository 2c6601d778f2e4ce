import os
import signal
import subprocess
import sys

import pytest

import orderlearn
from tests.support.own_data import SMALL, fruit_table
from tests.support.projects import contents

pytestmark = pytest.mark.slow

# It saves a checkpoint at every step, and kills itself after the number that it is given.
FIT = """
import itertools, os, signal, sys
import orderlearn
from orderlearn.training import checkpoints

save, count = checkpoints._save, itertools.count(1)

def counted(*arguments):
    save(*arguments)
    print("saved", flush=True)
    if next(count) == int(sys.argv[3]):
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

checkpoints._save, checkpoints.PAUSE, checkpoints.SHARE = counted, 0, 1e9
orderlearn.fit(sys.argv[1], sys.argv[2], method="mv", epochs=40, encoder="small", size=48)
"""


def test_a_killed_fit_goes_on_where_it_stopped(fruit, tmp_path, monkeypatch):
    table = fruit_table(fruit, tmp_path / "t.csv")

    def fit(kill_after):
        command = [sys.executable, "-c", FIT, table, tmp_path / "resumed", str(kill_after)]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout.count("saved")

    assert fit(kill_after=25) == (signal.SIGTERM if os.name == "nt" else -signal.SIGKILL, 25)
    assert not (tmp_path / "resumed").exists()
    assert fit(kill_after=0) == (0, 15)
    monkeypatch.setenv("ORDERLEARN_CACHE", "off")
    orderlearn.fit(table, tmp_path / "unbroken", method="mv", epochs=40, **SMALL)
    assert contents(tmp_path / "resumed") == contents(tmp_path / "unbroken")
