"""DRC-ORID (Lee and Kim 2021): order learning within clusters of similar identity.

Each feature vector has two halves. The comparator reads the order part, the clusters are found in
the identity part, and a decoder must rebuild the encoder's features from both.
"""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import Field, PositiveInt
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn.functional import l1_loss, normalize

from orderlearn.core.hardware import device
from orderlearn.methods.method import Method, Task
from orderlearn.methods.order.card import OrderCard
from orderlearn.methods.order.chains import check_chain_count
from orderlearn.methods.order.network import OrderNetwork, TernaryClassifier, comparator_loss
from orderlearn.methods.order.references import extract, select
from orderlearn.methods.order.settings import Selection
from orderlearn.methods.order.train import comparable_relations
from orderlearn.order.defaults import choose_order
from orderlearn.order.relations import Order
from orderlearn.order.repulsive_clustering import repulsive_clustering
from orderlearn.training.examples import Examples
from orderlearn.training.loop import minimise
from orderlearn.training.settings import Training

SHARPNESS = 1e4  # This turns the cosines into logits that leave no doubt about the cluster.
CLUSTERING_WEIGHT = 0.1


class OridSettings(Order, Selection, Training):
    chains: None = None
    width: Annotated[int, Field(ge=0, multiple_of=2)] = 256
    clusters: int = Field(2, ge=2)
    repulsion: float = Field(0.1, ge=0)  # α
    reconstruction_weight: float = Field(1, ge=0)
    rounds: PositiveInt = 3  # of one epoch of training, and then clustering


def order_part(x: Tensor) -> Tensor:
    return x.chunk(2, 1)[0]


def identity_part(x: Tensor) -> Tensor:
    return normalize(x.chunk(2, 1)[1])


class OrderPartClassifier(TernaryClassifier):
    def halves(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        return super().halves(order_part(x), order_part(y))


class DrcOrid(OrderNetwork):
    label, settings_type = "DRC-ORID", OridSettings
    centroids: Tensor

    def __init__(self, card: OrderCard) -> None:
        super().__init__(card)
        self.comparator = OrderPartClassifier((self.extractor.width + 1) // 2, card.head.hidden)

    def name_chains(self, names: tuple[str, ...]) -> None:
        self.card = self.card.with_changes(chains=names)
        centroids = self.extractor.mean.new_zeros(len(names), self.extractor.width // 2)
        self.register_buffer("centroids", centroids)

    @torch.no_grad()
    def types(self, x: Tensor) -> np.ndarray:
        return SHARPNESS * (identity_part(x) @ self.centroids.T).cpu().numpy()

    @classmethod
    def fit(cls, examples: Examples, settings: OridSettings) -> Method:
        check_chain_count(settings.clusters, examples)
        card = cls.new_card(examples, settings, order=settings.fitted_to(examples.labels))
        network = cls(card).to(device())
        network.extractor.standardise_on(examples.inputs, examples.rows)
        decoder = nn.Linear(network.extractor.width, len(network.extractor.mean)).to(device())
        trained = nn.ModuleList([network, decoder])

        def loss_of(examples: Examples, batch: np.ndarray) -> Tensor:
            return network.orid_loss(examples[batch], decoder, settings)

        minimise(partial(loss_of, examples), trained, len(examples), settings)
        fine_tuning = settings.with_changes(epochs=1, min_steps=0, lr=settings.lr / 10)
        for _ in range(settings.rounds):
            examples = network.clustered(examples, settings)
            minimise(partial(loss_of, examples), trained, len(examples), fine_tuning)
        examples = network.clustered(examples, settings)
        select(network, examples, extract(network, examples), settings)
        return network

    def orid_loss(self, x: Examples, decoder: nn.Module, settings: OridSettings) -> Tensor:
        """Add the losses of the comparator, the reconstruction and the clustering."""
        encoded = self.extractor.encode(x.augmented())
        features = self.extractor.reduce(encoded)
        pairs = comparable_relations(x, x, self.order, same_chain=True)
        relations = torch.as_tensor(pairs, device=device())
        # The decoder does not train the order part, which would otherwise take the identity too.
        rebuilt = decoder(torch.cat([order_part(features).detach(), identity_part(features)], 1))
        wanted = (encoded.detach() - self.extractor.mean) / self.extractor.std
        own = torch.eye(len(self.centroids))[x.chains].to(features)
        pull = own - settings.repulsion / (settings.clusters - 1) * (1 - own)
        cosines = identity_part(features) @ self.centroids.T  # They are 0 until there are clusters.
        return (
            comparator_loss(self.comparator(features, features), relations)
            + settings.reconstruction_weight * l1_loss(rebuilt, wanted)
            - CLUSTERING_WEIGHT * (pull * cosines).sum(1).mean()
        )

    def clustered(self, examples: Examples, settings: OridSettings) -> Examples:
        """Cluster the identity parts, and return the examples with their clusters as chains."""
        points = identity_part(extract(self, examples).features).cpu().numpy()
        start, count = examples.chains, settings.clusters
        if len(self.card.chains) == 1:
            seed = int(torch.randint(2**31, ()))
            start = KMeans(count, random_state=seed).fit_predict(points)
        clusters, centroids = repulsive_clustering(points, start, count, settings.repulsion)
        self.name_chains(tuple(f"cluster {k + 1}" for k in range(count)))
        self.centroids.copy_(torch.from_numpy(centroids))
        return replace(examples, chains=clusters)

    @classmethod
    def choose_settings(cls, task: Task, options: dict[str, Any]) -> dict[str, Any]:
        order = choose_order(task.labels, task.are_ages, options.get("scale"), options.get("tau"))
        return super().choose_settings(task, options) | {"scale": order.scale, "tau": order.tau}
