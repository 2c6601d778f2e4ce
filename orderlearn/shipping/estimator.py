"""The way from features to estimates and intervals, in operators that ONNX has.

`evaluation.estimate` does the same in NumPy. Here, all that does not depend on the image is a table
which that code fills, and an export compares the two before it is written.
"""

import numpy as np
import torch
from torch import Tensor, nn

from orderlearn.core.errors import UserError
from orderlearn.methods.baselines.dex import Dex
from orderlearn.methods.method import Method
from orderlearn.methods.order.network import OrderNetwork, likeness
from orderlearn.methods.ridge.method import Ridge
from orderlearn.order.conformal import conformal_interval
from orderlearn.order.mc_rule import WORTH
from orderlearn.order.posterior import prior_factors
from orderlearn.order.ranks import nearest_rank
from orderlearn.order.references import chain_weights
from orderlearn.order.relations import Relation

OUTPUTS = ("estimate", "score", "low", "high")
DOUBTS = 1024  # The table of intervals has so many steps of doubt between 0 and 1.


def check_exportable(network: Method) -> None:
    card = network.card
    if not isinstance(network, OrderNetwork | Ridge | Dex) or card.method == "drc_orid":
        kind = "with a model for each group" if card.chains_by else f"of the method {card.method}"
        raise UserError(
            f"A model {kind} cannot be exported. `orderlearn distil` makes one that can."
        )
    if card.preprocessing.encoder.beside:
        raise UserError("A model with several encoders cannot be exported. Distil it first.")
    if isinstance(network, OrderNetwork) and not network.card.rule.allows_posterior:
        raise UserError("Hard votes and estimation in two steps cannot be exported")


class Estimator(nn.Module):
    def __init__(self, network: Method) -> None:
        super().__init__()
        self.network, self.card = network, network.card
        ranks, doubts = np.array(self.card.ranks), np.linspace(0, 1, DOUBTS + 1)
        ends = [
            conformal_interval(0 * doubts + rank, doubts, self.card.radii, ranks) for rank in ranks
        ]
        self.ranks, self.levels = _floats(ranks), _floats(self.card.levels)
        self.intervals = _floats(np.array(ends).transpose(0, 2, 1).reshape(-1, 2))
        self.grading = _floats(self.card.grading.weights) if self.card.grading else None
        self.line = _floats([line.knots, line.values]) if (line := self.card.line) else None
        self.rule = ComparisonRule(network) if isinstance(network, OrderNetwork) else None

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        card, doubt = self.card, torch.ones_like(features[:, 0])
        if card.centres:
            evidence = self.network.get_submodule("ridge")(features)
            if self.rule and (share := self.card.share):
                own = _steps(self.rule(features)[2], self.levels if card.levels else self.ranks)
                evidence = torch.lerp(evidence, own if card.levels else own.sum(1, True), share)
            value = score = _label_at(self._median(evidence[:, 0]), self.ranks)
        elif self.rule:
            value, doubt, score = self.rule(features)
        else:
            assert isinstance(self.network, Dex)
            places = self.network.predict(self.network.extractor(features)).float()
            value = score = _label_at(places.clamp(0, len(card.ranks) - 1), self.ranks)
        if self.grading is not None and (card.centres or card.balanced):
            evidence = evidence if card.centres else _steps(score, self.levels)
            p = ((evidence - 0.5) @ self.grading[:-1] + self.grading[-1]).softmax(1)
            places, median = torch.arange(len(card.levels)), (p.cumsum(1) < 0.5).sum(1)
            doubt = (p * (places - median[:, None]).abs()).sum(1) / (len(card.levels) - 1)
            value, score = self.levels[median], p @ self.levels if card.centres else score
        place = (value[:, None] >= (self.ranks[:-1] + self.ranks[1:]) / 2).sum(1)
        ends = self.intervals[place * (DOUBTS + 1) + (doubt.clamp(0, 1) * DOUBTS).ceil().long()]
        return self.ranks[place], score, ends[:, 0], ends[:, 1]

    def _median(self, means: Tensor) -> Tensor:
        if self.line is None:
            return means
        knots, values = self.line[0], self.line[1]
        beyond = means - means.maximum(knots[0]).minimum(knots[-1])
        return values[0] + _steps(means, knots) @ values.diff() + beyond


class ComparisonRule(nn.Module):
    """The MC rule or the posterior median. It gives the estimate, its doubt and the score."""

    def __init__(self, network: OrderNetwork) -> None:
        super().__init__()
        self.network, card = network, network.card
        references, ranks = card.reference_table(), np.array(card.ranks)
        used = references.in_use(card.rule.per_class, card.rule.total)
        used = used & card.can_order(references.labels) | card.uses_posterior
        labels, chains = references.labels[used], references.chains[used]
        classes = nearest_rank(labels, ranks)
        candidates = ranks if card.uses_posterior else ranks[classes.min() : classes.max() + 1]
        relations, every_chain = (
            card.order.relation(candidates, labels),
            np.arange(len(card.chains)),
        )
        self.references = network.reference_features[torch.from_numpy(used)]
        self.candidates, self.classes = _floats(candidates), _floats(np.eye(len(ranks))[classes])
        if card.posterior:
            self.classes *= _floats(prior_factors(labels, ranks, card.posterior))
        self.implied = _floats(np.eye(len(Relation))[relations].transpose(2, 1, 0)).flatten(0, 1)
        self.worth, self.implied_worth = _floats(WORTH), _floats(WORTH[relations].T)
        self.mixes = card.rule.mix and len(card.chains) > 1
        members = every_chain[:, None] == chains
        self.by_chain = _floats(
            chain_weights(classes, chains, len(members)) if self.mixes else members
        )
        self.unusable = _floats(np.where(members.any(1), 0, -1e9))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = self.network.extractor(features)
        p = self.network.comparator(x, self.references).softmax(1)  # [N, 3, M]
        span = self.candidates[-1] - self.candidates[0]
        if self.network.card.uses_posterior and (rule := self.network.card.posterior):
            logits = rule.similar * (p[:, int(Relation.SIMILAR)] + 1e-7).log()
            q = (logits + rule.alike * likeness(x, self.references)).softmax(1) @ self.classes
            q = q / q.sum(1, True)
            middles = (self.candidates[:-1] + self.candidates[1:]) / 2
            passed = (q @ self.candidates)[:, None] >= middles if rule.mean else q.cumsum(1) < 0.5
            value = self.candidates[passed.sum(1)]
            return (
                value,
                (q * (self.candidates - value[:, None]).abs()).sum(1) / span,
                q @ self.candidates,
            )
        weights = torch.ones_like(p[:, 0])
        if self.network.type_classifier:
            types = self.network.type_classifier(x)
            likeliest = self.by_chain[(types + self.unusable).argmax(1)]
            weights = types.softmax(1) @ self.by_chain if self.mixes else likeliest
        p = p * weights[:, None]
        consistency = p.flatten(1) @ self.implied
        most = consistency.amax(1)
        tied = (consistency == most[:, None]).float()
        best = ((tied * torch.arange(len(self.candidates))).sum(1) / tied.sum(1) + 0.5).long()
        wins, implied = (p.sum(2) * self.worth).sum(1, True), weights @ self.implied_worth
        passed = ((wins - implied[:, :-1]) / (implied.diff() + 1e-9)).clamp(0, 1)
        beyond = (wins - wins.maximum(implied[:, :1]).minimum(implied[:, -1:])) / (
            implied[:, -1:] - implied[:, :1] + 1e-9
        )
        score = self.candidates[0] + passed @ self.candidates.diff() + beyond[:, 0] * span
        return self.candidates[best], 1 - most / weights.sum(1), score


def _floats(values: object) -> Tensor:
    return torch.tensor(np.array(values, np.float32))


def _steps(x: Tensor, knots: Tensor) -> Tensor:
    """How much of each interval between the knots lies below x."""
    return ((x[:, None] - knots[:-1]) / knots.diff()).clamp(0, 1)


def _label_at(places: Tensor, ranks: Tensor) -> Tensor:
    """Interpolate between the ranks, and go on beyond their ends."""
    below, above, gaps = places.clamp(max=0), (places - len(ranks) + 1).clamp(min=0), ranks.diff()
    within = _steps(places, torch.arange(len(ranks)).float()) @ gaps
    return ranks[0] + within + below * gaps[0] + above * gaps[-1]
