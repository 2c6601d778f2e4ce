"""Running the stages that have changed, several at a time."""

import time
from collections.abc import Callable, Collection
from graphlib import TopologicalSorter

import click

from orderlearn.core.progress import duration
from orderlearn.reproduce.dvc_stages import Stages
from orderlearn.reproduce.workers import Workers

LOCK_PAUSE = 600  # dvc.lock takes seconds to write, so a long run writes it only this often.
LONG = 120  # Only a run of more seconds than this says how long it will take.


class StageFailedError(Exception):
    pass


class Schedule:
    """One run of the pipeline. `seconds` guesses a stage's time, and `alone` gives it all cores."""

    def __init__(
        self, stages: Stages, seconds: Callable[[str], float], alone: Callable[[str], bool]
    ) -> None:
        self.stages, self.seconds, self.alone = stages, seconds, alone
        self.workers, self.written = Workers(), time.monotonic()
        self.expected: list[str] = []
        self.seen: set[str] = set()

    def expect(self, names: Collection[str]) -> float:
        """Count these stages in the progress, and return about how many seconds they will take."""
        self.expected = list(names)
        return self._seconds_left()

    def run(self, names: Collection[str], force: bool = False) -> None:
        """Run those of the stages that have changed, each after the ones that it depends on."""
        graph, order = self.stages.graph.subgraph(names), list(self.stages.graph)
        queue = TopologicalSorter({name: [*graph.predecessors(name)] for name in names})
        queue.prepare()
        ready: list[str] = []
        failed: list[str] = []
        try:
            while self.workers.running or (queue.is_active() and not failed):
                ready = sorted([*ready, *queue.get_ready()], key=order.index)
                if ready and not failed and self._has_room_for(ready[0]):
                    if not self._start(name := ready.pop(0), force):
                        queue.done(name)
                    continue
                for name, succeeded in self.workers.finished():
                    if succeeded:
                        self._record(name)
                        queue.done(name)
                    else:
                        failed.append(name)
        finally:
            self.workers.stop()
        if failed:
            raise StageFailedError(", ".join(failed))

    def _has_room_for(self, name: str) -> bool:
        running = self.workers.running
        shared = not any(map(self.alone, [name, *running]))
        return not running or (shared and len(running) < self.workers.count)

    def _start(self, name: str, force: bool) -> bool:
        """Start the stage, unless it is unchanged or DVC's cache has its outputs."""
        left = self._seconds_left()
        self.seen.add(name)
        if not (force or self.stages.has_changed(name)):
            return False
        if self.stages.restore(name) and not force:
            self._record(name)
            return False
        place = f"[{len(self.seen & {*self.expected})}/{len(self.expected)}] "
        rest = f", with about {duration(left)} to go" if left > LONG else ""
        click.echo(f"{place if name in self.expected else ''}Running stage '{name}'{rest}")
        self.workers.start(name, self.stages.command(name), self.alone(name))
        return True

    def _record(self, name: str) -> None:
        self.stages.record(name)
        if time.monotonic() - self.written > LOCK_PAUSE:
            self.stages.write_lock()
            self.written = time.monotonic()

    def _seconds_left(self) -> float:
        waiting = (name for name in self.expected if name not in self.seen)
        return sum(map(self.seconds, waiting)) / self.workers.count
