from dataclasses import replace

import numpy as np
import torch
from sklearn.metrics import adjusted_rand_score

from orderlearn.order.repulsive_clustering import repulsive_clustering
from tests.support.features import error, made_up, predictions, trained


def test_clusters_follow_the_identity_and_estimates_the_order():
    inputs, fold = made_up()
    random, sign = np.random.default_rng(0), np.where(fold["group"] == "old", 1, -1)
    identity = np.outer(sign, random.normal(size=16)) + random.normal(0, 0.3, (600, 16))
    inputs = replace(inputs, data=np.hstack([inputs.data[:, :1], identity], dtype=np.float32))
    network = trained("drc_orid", inputs, fold, min_steps=300, width=32, dropout=0.3, lr=3e-3)
    found = predictions(network, inputs, fold)
    assert adjusted_rand_score(found["group"], found["chain"]) > 0.9
    assert error(found) < 1.2  # The median gives 5.
    own = [found[f"with {chain}"][row] for row, chain in found["chain"].items()]
    assert found["estimate"].tolist() == own


def test_the_comparator_reads_the_order_part_alone():
    network = trained("drc_orid", *made_up(100), width=16, epochs=1)
    x, y, other = torch.randn(3, 5, 16)
    changed = torch.cat([x[:, :8], other[:, 8:]], 1)
    assert network.comparator(changed, y).equal(network.comparator(x, y))


def test_repulsion_pushes_the_centroids_apart_and_no_cluster_empties():
    angles = np.concatenate([np.linspace(0, 0.2, 95), np.linspace(1, 1.2, 5)])
    points, start = np.stack([np.cos(angles), np.sin(angles)], 1), np.arange(100) // 50
    (clusters, plain), (_, repelled) = (repulsive_clustering(points, start, 2, a) for a in (0, 0.1))
    assert np.bincount(clusters).min() == 25
    assert repelled[0] @ repelled[1] < plain[0] @ plain[1]
