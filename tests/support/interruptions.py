"""Real runs that pause at a chosen checkpoint, so that a signal arrives at a known place."""

import contextlib
import os
import signal
import subprocess
import time
from functools import partial

import psutil

from tests.support.projects import activated, edit, new_project, tiny_params

# Python runs this at its start. It logs each finished checkpoint, and pauses before one.
HOOK = """
import os, sys, time
drafts = []
def watch(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith(".draft"):
        drafts.append(os.path.basename(arguments[1]))
        os.write(2, f"DRAFT {drafts[-1]}\\n".encode())  # at once, or two processes' lines mix
        if len(drafts) == int(os.environ.get("STOP_AT", 0)):
            with open("paused.tmp", "w") as marker:
                marker.write(str(os.getpid()))
            os.replace("paused.tmp", "paused")
            time.sleep(300)
sys.addaudithook(watch)
"""


def small_project(folder):
    """Frozen and trained encoders, with a checkpoint every 16 images and after every step."""
    params = tiny_params()
    params["embed"]["scenes"]["degrade_every"] = 4
    params["embed"]["pixels"] = {"dataset": "scenes", "encoder": "small", "size": 32}
    params["embed"]["pixels"] |= {"margin": 4, "trained": True}
    schedule = {"epochs": 3, "batch": 16}
    params["comparators"]["order"] = {"features": "pixels", "split": "scenes", **schedule}
    loops = {"random": True, "iterations": 2, "epochs": 1, "batch": 16}
    params["clusterings"]["two"] = {
        "init": "order",
        "features": "pixels",
        "split": "scenes",
        **loops,
    }
    params["baseline"] |= schedule | {"min_steps": 0, "seeds": 2}
    project = new_project(folder, params)
    edit(project / "orderlearn/core/work.py", "PART = 256", "PART = 16")
    checkpoints = project / "orderlearn/training/checkpoints.py"
    edit(checkpoints, "PAUSE = 10.0", "PAUSE = 0.0")
    edit(checkpoints, "SHARE = 0.02", "SHARE = 1e9")
    (project / "hook").mkdir()
    (project / "hook/sitecustomize.py").write_text(HOOK)
    return project


def drafts(done):
    return [line.split()[-1] for line in done.stderr.splitlines() if "DRAFT" in line]


@contextlib.contextmanager
def paused(project, words, at, **environment):
    """Yield the command's process and the stage's PID, paused before checkpoint number `at`."""
    marker = project / "paused"
    marker.unlink(missing_ok=True)
    environment = activated(PYTHONPATH="hook", STOP_AT=str(at), **environment)
    # A shell's background job ignores Ctrl-C, and so would its children.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        words, cwd=project, env=environment, start_new_session=True, preexec_fn=hear
    )
    try:
        wait_until(lambda: marker.exists() or process.poll() is not None)
        yield process, int(marker.read_text())
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
