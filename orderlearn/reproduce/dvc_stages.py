"""DVC's stages, step by step. This is the only module that imports DVC.

`dvc repro` runs one stage at a time, and rewrites its whole lock file after each. Here DVC still
decides what has changed, and caches and records every output, but the caller runs the commands.
"""

from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import networkx
from dvc.exceptions import DvcException
from dvc.repo import Repo, lock_repo
from dvc.stage.cache import RunCacheNotFoundError

from orderlearn.core.errors import UserError
from orderlearn.core.work import forget_finished, keep_finished


class Stages:
    def __init__(self, repo: Repo) -> None:
        self._repo, self._stages = repo, {stage.addressing: stage for stage in repo.index.stages}
        self._changed: dict[str, bool] = {}
        self._recorded: list[str] = []
        self._unrecorded: set[str] = set()  # These have lost their outputs, and are being made.
        # An edge leads from a stage to one that reads its output. The nodes have dvc.yaml's order.
        self.graph = networkx.DiGraph()
        self.graph.add_nodes_from(self._stages)
        self.graph.add_edges_from(
            (maker.addressing, reader.addressing)
            for reader, maker in repo.index.graph.edges
            if not reader.frozen
        )

    def needed_for(self, targets: Iterable[str]) -> list[str]:
        """Return these stages and all that they depend on."""
        needed = {
            n for target in targets for n in (target, *networkx.ancestors(self.graph, target))
        }
        return [name for name in self.graph if name in needed]

    def command(self, name: str) -> str:
        command = self._stages[name].cmd
        return command if isinstance(command, str) else " && ".join(command)

    def has_changed(self, name: str) -> bool:
        """Tell whether the stage's command, params, inputs or outputs differ from its record."""
        if name not in self._changed:
            stage = self._stages[name]
            self._changed[name] = bool(stage.cmd) and not stage.frozen and stage.changed()
        return self._changed[name]

    def is_outdated(self, name: str) -> bool:
        """Tell whether this stage has changed, or any that it depends on."""
        return any(map(self.has_changed, self.needed_for([name])))

    def restore(self, name: str) -> bool:
        """Remove the stage's outputs, and bring back those of an equal run if DVC has any."""
        self._unrecorded.add(name)
        self._stages[name].remove_outs()
        try:
            self._repo.stage_cache.restore(self._stages[name])
        except RunCacheNotFoundError:
            return False
        return True

    def record(self, name: str) -> None:
        """Cache the stage's outputs. From now on `restore` finds them, even after a crash."""
        self._stages[name].save()
        self._stages[name].commit()
        self._recorded.append(name)
        self._unrecorded.discard(name)
        self._changed[name] = False
        for reader in self.graph.successors(name):
            self._changed.pop(reader, None)

    def write_lock(self) -> None:
        if recorded := [self._stages[name] for name in self._recorded]:
            recorded[0].dvcfile.dump_stages(recorded, update_pipeline=False)
            self._recorded.clear()
        if Path("dvc.lock").exists():
            written = Path("dvc.lock").stat().st_mtime
            for out in (out for name in self._unrecorded for out in self._stages[name].outs):
                keep_finished(Path(out.fs_path), beyond=written)
            forget_finished(Path("data"), before=written)


@contextmanager
def open_stages(project: Path) -> Iterator[Stages]:
    """Work in the project's folder, with DVC's lock held. dvc.lock is written at the end."""
    try:
        with chdir(project), Repo(".") as repo, lock_repo(repo), repo.scm_context(quiet=True):
            stages = Stages(repo)
            stages.write_lock()
            try:
                yield stages
            finally:
                stages.write_lock()
    except DvcException as error:
        raise UserError(f"DVC: {error}") from None
