"""Order learning as one call. The pipeline runs the same steps as separate stages."""

from typing import Any

import torch

from orderlearn.core.hardware import device
from orderlearn.core.progress import note
from orderlearn.methods.method import Method, Task
from orderlearn.methods.order.chain_settings import ChainSettings
from orderlearn.methods.order.chains import cluster_chains
from orderlearn.methods.order.network import OrderNetwork
from orderlearn.methods.order.references import select_references
from orderlearn.methods.order.settings import PretrainSettings, ReferenceSettings
from orderlearn.methods.order.train import pretrain
from orderlearn.order.defaults import choose_order, references_per_class
from orderlearn.order.rule import Rule
from orderlearn.training.examples import Examples
from orderlearn.training.loop import seed_everything


class OrderSettings(PretrainSettings):
    references: ReferenceSettings = ReferenceSettings()
    clustering: ChainSettings | None = None  # for unsupervised chains, in place of `references`


class OrderLearning(OrderNetwork):
    settings_type = OrderSettings

    @classmethod
    def fit(cls, examples: Examples, settings: OrderSettings) -> Method:
        pretrained = pretrain(examples, settings)
        # The second step starts as its stage does, so that both draw the same random numbers.
        seed_everything(torch.initial_seed())
        network = cls(pretrained.card).to(device()).eval()
        network.load_state_dict(pretrained.state_dict())
        if settings.clustering:
            cluster_chains(network, examples, settings.clustering)
        else:
            select_references(network, examples, settings.references)
        count = (settings.clustering or settings.references).per_class
        rule = Rule(per_class=count, mix=not settings.literal)
        network.card = network.card.with_changes(rule=rule)
        return network

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        order = choose_order(task.labels, task.are_ages, options.get("scale"), options.get("tau"))
        count, chains = references_per_class(task.labels), options.pop("chains", 1)
        note(f"Scale: {order.scale}, with tau = {order.tau:g} and {count} references per class")
        lr = options.get("lr", OrderSettings().lr)
        fine_tuning = {"keep": count, "per_class": count, "lr": lr / 10}
        fine_tuning["literal"] = options.get("literal", False)
        chosen: dict[str, Any] = {"scale": order.scale, "tau": order.tau, "references": fine_tuning}
        if chains == "group":
            chosen["chains"] = chains
        elif chains > 1 or "clustering" in options:
            chosen["clustering"] = fine_tuning | {"chains": max(chains, 2)}
        for key in ("references", "clustering"):
            if key in chosen and isinstance(options.get(key), dict):
                options[key] = chosen[key] | options[key]
        return chosen | options
