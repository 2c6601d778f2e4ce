import pytest
import torch
from torch.nn.functional import cosine_similarity

from orderlearn.methods.language.short_tower import ShortTower
from orderlearn.methods.language.tower import TextTower
from tests.support.language import random_model


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    return TextTower(random_model("siglip", tmp_path_factory.mktemp("siglip"), text_blocks=3))


def both(tower, count, nudge):
    """Return the features and gradients of the short tower, and then of the whole one."""
    sentences = tower.read([f"a {age} year old person." for age in range(20, 30)])
    words, ranks = sentences.words.any(0), torch.tensor([1, 4, 7])
    short = ShortTower(tower.model.text_model, sentences.embeddings, words, count)
    moved = sentences.embeddings[ranks]
    moved[:, words] += nudge * torch.randn(moved[:, words].shape, generator=torch.Generator())
    moved.requires_grad_()
    for features in (short(moved, ranks), tower(sentences.ids[ranks], moved)):
        yield features, torch.autograd.grad(features[:, 0].sum(), moved)[0][:, words]


def test_untrained_prompts_get_the_whole_tower_s_features(tower):
    (short, _), (whole, _) = both(tower, count=2, nudge=0)
    torch.testing.assert_close(short, whole)


def test_with_every_token_it_is_the_whole_tower(tower):
    torch.testing.assert_close(*both(tower, count=64, nudge=0.1))


def test_a_few_tokens_carry_most_of_the_gradient(tower):
    (_, short), (_, whole) = both(tower, count=8, nudge=0)
    assert not torch.allclose(short, whole)
    assert cosine_similarity(short.flatten(1), whole.flatten(1)).min() > 0.8
