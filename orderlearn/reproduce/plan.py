"""All of `params.yaml`, typed and checked."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from pydantic import Field

from orderlearn.core.errors import UserError
from orderlearn.core.settings import Settings, suggestion
from orderlearn.data.datasets.lists import LISTS
from orderlearn.data.datasets.registry import READERS
from orderlearn.data.datasets.settings import Download, OwnData, Sources
from orderlearn.data.faces.settings import AlignSettings
from orderlearn.data.sampling.settings import RectifySettings, Split
from orderlearn.encoders.settings import Embedding, may_read_text
from orderlearn.evaluation.settings import EvaluateSettings, Run
from orderlearn.methods.entries import SECTIONS, check_defaults, parse_entry
from orderlearn.methods.order.chain_settings import ChainSettings, Clustering
from orderlearn.methods.order.settings import (
    Adaptation,
    Comparator,
    PretrainSettings,
    ReferenceSettings,
    Selection,
)
from orderlearn.reproduce.results.settings import ReportSettings
from orderlearn.shipping.settings import Distillation
from orderlearn.training.settings import OnData

S = TypeVar("S", bound=Settings)


class Sections(Settings):
    preset: str
    sources: Sources
    download: dict[str, Download]
    collect: dict[str, OwnData]
    align: dict[str, AlignSettings]
    rectify: RectifySettings
    sample: dict[str, Split]
    embed: dict[str, Embedding]
    pretrain: PretrainSettings
    select_references: ReferenceSettings
    comparators: dict[str, dict[str, Any]]
    cluster_chains: ChainSettings
    clusterings: dict[str, dict[str, Any]]
    baseline: dict[str, Any]
    baselines: dict[str, dict[str, Any]]
    prompt: dict[str, Any]
    prompts: dict[str, dict[str, Any]]
    adapt: dict[str, Adaptation]
    distil: dict[str, Distillation] = Field({})
    evaluate: EvaluateSettings
    runs: dict[str, dict[str, Any]]
    report: ReportSettings


class Plan:
    """Each entry's settings, merged with its section's. A bad key or value raises `UserError`."""

    def __init__(self, params: dict[str, Any]) -> None:
        def entries(kind: type[S], defaults: str, section: str) -> dict[str, S]:
            named = params[section].items()
            return {n: kind.parse(params[defaults] | own, f"{section}.{n}") for n, own in named}

        self.sections = Sections.parse(params)
        self.comparators = entries(Comparator, "pretrain", "comparators")
        self.clusterings = entries(Clustering, "cluster_chains", "clusterings")
        check_defaults(params)
        self.baselines, prompts = (
            {name: parse_entry(params, section, name) for name in params[section]}
            for section in SECTIONS
        )
        self.runs = entries(Run, "evaluate", "runs")
        self.selections: dict[str, Selection] = {**self.clusterings, **self.sections.adapt}
        for name, entry in self.comparators.items():
            values = params["select_references"] | entry.references
            self.selections[name] = ReferenceSettings.parse(
                values, f"comparators.{name}.references"
            )
        self.trained: dict[str, Mapping[str, OnData]] = {
            "comparators": self.comparators,
            "clusterings": self.clusterings,
            "baselines": self.baselines,
            "prompts": prompts,
            "adapt": self.sections.adapt,
            "distil": self.sections.distil,
        }
        self.models = {n: entry for named in self.trained.values() for n, entry in named.items()}
        self._check_names()
        self._check_datasets()
        self._check_models()
        self._check_parents()

    def runs_of(self, studies: Collection[str]) -> list[str]:
        known = {run.study for run in self.runs.values()}
        for study in studies:
            _must_name("study", study, sorted(known), f"the preset {self.sections.preset}")
        return [name for name, run in self.runs.items() if run.study in studies]

    def split_of(self, run: str) -> str:
        return self.models[self.runs[run].model].split

    def dataset_of(self, run: str) -> str:
        return self.sections.sample[self.split_of(run)].dataset

    def _check_names(self) -> None:
        """Names appear in paths and shell commands, and DVC reads a dot as a nested key."""
        s = self.sections
        datasets = [*s.download, *s.collect]
        models = [name for named in self.trained.values() for name in named]
        for names in ([s.preset], datasets, s.sample, s.embed, models, self.runs):
            for name, count in Counter(name.lower() for name in names).items():
                if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                    raise UserError(f"{name!r}: a name is a letter, then letters, digits or _")
                if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name):
                    raise UserError(f"{name}: Windows allows no folder of this name")
                if count > 1:
                    raise UserError(f"{name}: two entries have this name")
        if s.preset.lower() in ("published", "sources"):
            raise UserError(f"preset: the name {s.preset} is taken by a folder")

    def _check_datasets(self) -> None:
        s = self.sections
        for name, entry in s.download.items():
            for source in entry.images:
                _must_name(f"download.{name}.images", source, READERS, "the readers")
                _must_name(f"download.{name}.images", source, s.sources.images, "sources.images")
            for listed in entry.lists:
                _must_name(f"download.{name}.lists", listed, LISTS, "the known lists")
                _must_name(f"download.{name}.lists", listed, s.sources.lists, "sources.lists")
        for name in s.align:
            _must_name("align", name, [*s.download, *s.collect], "download or collect")
        for name, embedding in s.embed.items():
            _must_name(f"embed.{name}.dataset", embedding.dataset, s.align, "align")
        for name, split in s.sample.items():
            _must_name(f"sample.{name}.dataset", split.dataset, s.align, "align")
            if split.published:
                lists = s.download[split.dataset].lists if split.dataset in s.download else ()
                _must_name(
                    f"sample.{name}.published", split.published, lists, "its dataset's lists"
                )

    def _check_models(self) -> None:
        s = self.sections
        for section, named in self.trained.items():
            for name, entry in named.items():
                _must_name(f"{section}.{name}.features", entry.features, s.embed, "embed")
                _must_name(f"{section}.{name}.split", entry.split, s.sample, "sample")
                if s.embed[entry.features].dataset != s.sample[entry.split].dataset:
                    raise UserError(f"{section}.{name}: features and split are of two datasets")
        for name, entry in self.trained["prompts"].items():
            if not may_read_text(encoder := s.embed[entry.features].encoder):
                raise UserError(f"prompts.{name}: its encoder, {encoder}, has no text tower")
        for name, run in self.runs.items():
            _must_name(f"runs.{name}.model", run.model, self.models, ", ".join(self.trained))
            if (kept := self.selections.get(run.model)) and run.per_class > kept.keep:
                raise UserError(f"runs.{name}.per_class: its model keeps only {kept.keep} a class")
        for name in [*s.report.headline, *s.report.stand_ins.values()]:
            _must_name("report", name, self.runs, "runs")
        s.report.check_supplement(self.runs, s.sample)

    def _check_parents(self) -> None:
        s = self.sections
        for name, clustering in self.clusterings.items():
            _must_name(f"clusterings.{name}.init", clustering.init, self.comparators, "comparators")
            parent = self.comparators[clustering.init]
            if (parent.split, parent.features) != (clustering.split, clustering.features):
                raise UserError(f"clusterings.{name}: its init has another split or other features")
            if parent.chains or (clustering.seeds or 0) > parent.seeds:
                raise UserError(f"clusterings.{name}: its init needs one chain, and as many seeds")
        for name, entry in s.distil.items():
            _must_name(f"distil.{name}.init", entry.init, self.models, ", ".join(self.trained))
            teacher, split = self.models[entry.init], s.sample[entry.split]
            if (teacher.split, teacher.features) != (entry.split, entry.features):
                raise UserError(f"distil.{name}: its init has another split or other features")
            if split.dataset != entry.dataset or split.folds != 1:
                raise UserError(f"distil.{name}: its split must be one fold of its dataset")
        for name, adaptation in s.adapt.items():
            _must_name(f"adapt.{name}.init", adaptation.init, self.comparators, "comparators")
            parent = self.comparators[adaptation.init]
            ours, theirs = (s.embed[entry.features] for entry in (adaptation, parent))
            same = {"dataset": theirs.dataset, "degrade_every": theirs.degrade_every}
            if ours.model_copy(update=same) != theirs:
                raise UserError(f"adapt.{name}: its features need the same encoder as its init's")
            if s.align[ours.dataset].faces != s.align[theirs.dataset].faces:
                raise UserError(f"adapt.{name}: its dataset must be aligned as its init's is")


def _must_name(key: str, name: str, known: Collection[str], where: str) -> None:
    if name not in known:
        hint = suggestion(name, known) or f" ({', '.join(known)})"
        raise UserError(f"{key}: {name} is not in {where}{hint}")
