import os

import pytest
import torch
import transformers
from torch.nn.functional import linear, normalize

from orderlearn import UserError
from orderlearn.methods.language.rankformer import (
    EqualMlp,
    RankFormer,
    interpolation_weights,
    rank_encoding,
)
from orderlearn.methods.language.settings import PromptSettings
from orderlearn.methods.language.tower import TextTower
from orderlearn.methods.language.words import rank_words
from tests.support.language import create_prompts, random_model

NAMES = ["8", "9", "10", "11", "100"]


@pytest.fixture(
    params=[
        "clip",
        "siglip",
        pytest.param("google/siglip-base-patch16-224", marks=pytest.mark.real_data),
    ]
)
def model(request, tmp_path):
    return request.param if os.sep in request.param else random_model(request.param, tmp_path)


def test_untouched_prompts_give_the_library_s_own_text_features(model):
    stock, tower = transformers.AutoModel.from_pretrained(model), TextTower(model)
    texts = [f"this is a photo of a {name} year old person." for name in NAMES]
    ids = transformers.AutoTokenizer.from_pretrained(model)(
        texts, padding="max_length", max_length=tower.length, return_tensors="pt"
    )["input_ids"]
    prompts = create_prompts(tower, NAMES, PromptSettings(method="zero_shot"))
    torch.testing.assert_close(prompts(), normalize(stock.get_text_features(ids).pooler_output))
    context = tower.tokenizer("this is a photo of", add_special_tokens=False)["input_ids"]
    assert (ids[:, prompts.in_context] == torch.tensor(context)).all()


@pytest.mark.parametrize("ablation", [None, "mlp", "no_context", "no_rankformer"])
def test_only_the_words_are_learnt_and_the_context_is_shared(clip, ablation):
    prompts = create_prompts(TextTower(clip), NAMES, PromptSettings(ablation=ablation))
    for parameter in prompts.parameters():
        parameter.data += torch.randn_like(parameter)
    after = prompts.embeddings()
    changed = (after != prompts.sentences.embeddings).any(-1)
    learnt = prompts.in_context if ablation == "no_rankformer" else prompts.sentences.words
    assert changed.equal(learnt.expand_as(changed))
    assert prompts.in_context.sum() == (0 if ablation == "no_context" else 5)
    assert (after[:, prompts.in_context] == prompts.context).all()


def test_rankformer_attends_across_the_ranks_at_each_position():
    torch.manual_seed(0)
    former, words = RankFormer(6), torch.randn(4, 3, 6)
    torch.nn.init.normal_(former.ffn[-1].weight)
    layer, expected = former.attention, torch.empty(4, 3, 6)
    for position in range(3):
        x = former.norm(words[:, position]) + rank_encoding(4, 6)[:, 0]
        q, k, v = linear(x, layer.in_proj_weight, layer.in_proj_bias).chunk(3, 1)
        for rank in range(4):
            weights = (k @ q[rank] / 6**0.5 - (torch.arange(4) - rank).abs() / 0.3).softmax(0)
            expected[rank, position] = former.ffn(layer.out_proj(weights @ v))
    torch.testing.assert_close(former(words), expected)


@pytest.mark.parametrize("kind", [RankFormer, EqualMlp])
def test_ranks_with_the_same_token_are_told_apart_and_near_ones_are_alike(kind):
    torch.manual_seed(0)
    mixer = kind(64)
    torch.nn.init.normal_(mixer.ffn[-1].weight)
    mixed = mixer(torch.randn(64).expand(40, 1, 64))[:, 0]
    near, far = ((mixed[gap:] - mixed[:-gap]).norm(dim=1).mean() for gap in (1, 10))
    assert 0 < near < far / 3


def test_the_mlp_is_as_large_as_rankformer():
    former, mlp = (
        sum(p.numel() for p in kind(512).parameters()) for kind in (RankFormer, EqualMlp)
    )
    assert mlp == pytest.approx(former, rel=0.001)


def test_interpolation_by_hand(clip):
    linear_weights, inverse = (interpolation_weights(5, 3, kind) for kind in ("linear", "inverse"))
    assert linear_weights[1].tolist() == pytest.approx([3 / 7, 3 / 7, 1 / 7])
    assert inverse[1].tolist() == pytest.approx([3 / 7, 3 / 7, 1 / 7], abs=1e-4)
    assert linear_weights[0].tolist() == pytest.approx([2 / 3, 1 / 3, 0])
    assert inverse[0].tolist() == pytest.approx([1, 0, 0], abs=1e-4)
    prompts = create_prompts(TextTower(clip), NAMES, PromptSettings(method="ordinalclip"))
    slot = prompts.embeddings()[:, prompts.slot][:, 0]
    torch.testing.assert_close(slot, linear_weights @ prompts.bases)


def test_ranks_that_read_alike_are_refused(clip):
    with pytest.raises(UserError, match="'α' and 'β' read alike"):
        create_prompts(TextTower(clip), ["a", "α", "β"], PromptSettings())


def test_a_sentence_that_is_too_long_is_refused(clip):
    with pytest.raises(UserError, match="only 8 fit"):
        create_prompts(TextTower(clip, 8), NAMES, PromptSettings())


def test_ranks_on_halves_keep_their_decimals():
    assert rank_words([0.5, 1.5, 2.5]) == ["0 point 5", "1 point 5", "2 point 5"]
