"""The processes that run the stages' commands. Each starts with the libraries already imported."""

import multiprocessing
import os
import runpy
import shlex
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterator
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

import joblib
import psutil

from orderlearn.core.progress import label_notes, note

MOST_AT_ONCE = 4
BYTES_A_STAGE = 4 * 2**30
PRELOADED = [__name__, "stages.training", "orderlearn.evaluation.result", "torch._dynamo"]


class Workers:
    def __init__(self) -> None:
        forks = "forkserver" in multiprocessing.get_all_start_methods()
        self.context: Any = multiprocessing.get_context("forkserver" if forks else "spawn")
        self.context.set_forkserver_preload(PRELOADED)
        self.running: dict[str, BaseProcess] = {}
        # The number of threads changes a sum's last bits, so it must not depend on what else runs.
        cores = joblib.cpu_count(only_physical_cores=True)
        fitting = max(1, psutil.virtual_memory().total // BYTES_A_STAGE)
        self.count = min(cores, fitting, MOST_AT_ONCE)
        self.threads = cores // self.count

    def start(self, name: str, command: str, alone: bool) -> None:
        threads = None if alone or self.count == 1 else self.threads
        arguments = command, os.environ | {"DVC_STAGE": name}, threads
        process = self.context.Process(target=_run, args=arguments)
        process.start()
        self.running[name] = process

    def finished(self) -> Iterator[tuple[str, bool]]:
        """Wait for a stage to end. Yield each one that has, and whether it succeeded."""
        ended = wait([process.sentinel for process in self.running.values()])
        for name in [name for name, process in self.running.items() if process.sentinel in ended]:
            process = self.running.pop(name)
            process.join()
            if (code := process.exitcode or 0) < 0:
                note(f"{name} was ended by signal {-code}. Signal 9 often means a lack of memory.")
            yield name, code == 0

    def stop(self) -> None:
        for process in self.running.values():
            process.terminate()
            process.join()


def _run(command: str, environment: dict[str, str], threads: int | None) -> None:
    """Run one stage, as DVC would. With `threads`, it shares the machine and the terminal."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.environ.clear()
    os.environ.update(environment)
    if threads:
        _limit_threads(threads)
        label_notes(environment["DVC_STAGE"])
    words = shlex.split(command)
    is_ours = command.startswith("python -m stages.") and words == command.split()
    if is_ours and "&&" not in words and not os.environ.get("ORDERLEARN_LAUNCHER"):
        sys.argv = words[2:]
        sys.path.insert(0, os.getcwd())  # noqa: PTH109
        runpy.run_module(words[2], run_name="__main__", alter_sys=True)
    else:
        # The command names `python`, and the environment may not be active.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        sys.exit(subprocess.call(command, shell=True))


def _limit_threads(count: int) -> None:
    import threadpoolctl
    import torch

    os.environ["OMP_NUM_THREADS"] = str(count := min(count, torch.get_num_threads()))
    torch.set_num_threads(count)
    threadpoolctl.threadpool_limits(count)


def _exit_with_parent() -> None:
    """If the run is killed, nothing would record this output, and it would block the next run."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
