"""Every method by name: how `fit` trains it, and which network opens it."""

from collections.abc import Sequence
from typing import get_args

import pandas as pd

from orderlearn.api import defaults
from orderlearn.api.options import FitOptions
from orderlearn.core.progress import note
from orderlearn.methods.baselines.network import BASELINES, BaselineNetwork, train_baseline
from orderlearn.methods.baselines.settings import BaselineSettings
from orderlearn.methods.language.network import LanguageNetwork
from orderlearn.methods.language.settings import Method
from orderlearn.methods.language.train import train_language
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.chains import cluster_chains
from orderlearn.methods.order.network import METHOD, OrderNetwork
from orderlearn.methods.order.references import select_references
from orderlearn.methods.order.settings import PretrainSettings, ReferenceSettings
from orderlearn.methods.order.train import pretrain
from orderlearn.order.rule import Rule
from orderlearn.training.examples import Examples
from orderlearn.training.inputs import Inputs
from orderlearn.training.loop import seed_everything
from orderlearn.training.ranker import Ranker

NETWORKS: dict[str, type[Ranker]] = {
    METHOD: OrderNetwork,
    **dict.fromkeys(BASELINES, BaselineNetwork),
    **dict.fromkeys(get_args(Method), LanguageNetwork),
}


def train(inputs: Inputs, rows: pd.DataFrame, options: FitOptions, grades: Sequence[str]) -> Ranker:
    seed_everything(options.seed)
    examples = Examples.of(inputs, rows, "group" if options.chains == "group" else None)
    if options.method == METHOD:
        return _order_learning(examples, options)
    if options.uses_language:
        return train_language(examples, options.prompting(), grades)
    values = options.schedule()
    if options.uses_order:
        values["window"] = options.ordering(examples.labels)
    return train_baseline(examples, BaselineSettings(method=options.method, **values))


def _order_learning(examples: Examples, options: FitOptions) -> OrderNetwork:
    order, count = options.ordering(examples.labels), defaults.references_per_class(examples.labels)
    note(f"Scale: {order.scale}, with tau = {order.tau:g} and {count} references a class")
    chains_by = "group" if options.chains == "group" else None
    settings = PretrainSettings.parse({**dict(order), **options.schedule(), "chains": chains_by})
    network = pretrain(examples, settings)
    tuning = {"keep": count, "per_class": count, "lr": settings.lr / 10}
    if isinstance(options.chains, int) and options.chains > 1:
        cluster_chains(network, examples, ChainSettings.parse(tuning | {"chains": options.chains}))
    else:
        select_references(network, examples, ReferenceSettings.parse(tuning))
    network.card = network.card.but(rule=Rule(per_class=count))
    return network
