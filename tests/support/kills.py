"""Running a function in a child process that is killed at a chosen file operation."""

import itertools
import multiprocessing
import os
import signal
import sys

OPERATIONS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}


def start(function):
    process = multiprocessing.get_context("fork").Process(target=function)
    process.start()
    return process


def killed_at(step, function):
    """Whether the function was killed, as opposed to finishing in fewer operations."""
    steps = itertools.count()

    def watch(event, _):
        if event in OPERATIONS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched():
        sys.addaudithook(watch)
        function()

    process = start(watched)
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
