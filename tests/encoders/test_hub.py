import io
import json
import re
import shutil
import socket
from pathlib import Path

import pytest
import timm
import torch
import transformers
from huggingface_hub import constants
from safetensors.torch import load, save

from orderlearn import UserError
from orderlearn.core.work import Work
from orderlearn.encoders.embed import embed
from orderlearn.encoders.hub import PINS, pinned
from orderlearn.encoders.registry import create_encoder
from orderlearn.encoders.settings import DEFAULT_ENCODER, SIGLIP, EncoderSettings
from orderlearn.methods.language.tower import TextTower
from tests.support.hub import files_of, use_endpoint

NAME = "someone/vit"


def named(encoder=NAME, **settings):
    return EncoderSettings(encoder=str(encoder), size=32, **settings)


def retrained(files):
    weights = {name: 2 * tensor for name, tensor in load(files["model.safetensors"]).items()}
    return files | {"model.safetensors": save(weights)}


def pickled(files, content):
    stream = io.BytesIO()
    torch.save(content, stream)
    others = {name: file for name, file in files.items() if name != "model.safetensors"}
    return others | {"pytorch_model.bin": stream.getvalue()}


def test_the_first_use_says_what_it_downloads_and_the_second_needs_no_network(hub, vit, capfd):
    files = files_of(vit)
    hub.publish(NAME, files | {"pytorch_model.bin": b"0" * 10**6, "modeling.py": b"1"})
    create_encoder(named())
    said = capfd.readouterr().err
    size = re.search(rf"Downloading the encoder {NAME} \((\d+)kB\)", said)[1]
    assert int(size) == round(sum(map(len, files.values())) / 1000)
    assert "model.safetensors: 100%" in said
    assert sorted(hub.downloads) == sorted(files)
    hub.requests.clear()
    create_encoder(named())
    create_encoder(pinned(named()))
    assert (hub.requests, capfd.readouterr().err) == ([], "")


@pytest.mark.parametrize("name", [NAME, "timm/test_resnet.r160_in1k"])
def test_a_recorded_revision_gives_the_same_weights_after_main_has_moved(hub, vit, name):
    files = files_of(vit)
    if name != NAME:
        files = {"model.safetensors": save(timm.create_model("test_resnet").state_dict())}
    commit = hub.publish(name, files)
    settings = pinned(named(name))
    assert settings.revision == commit
    checksum = create_encoder(settings).checksum()
    hub.publish(name, retrained(files))
    shutil.rmtree(constants.HF_HUB_CACHE)
    assert create_encoder(settings).checksum() == checksum
    assert create_encoder(named(name)).checksum() == pytest.approx(4 * checksum)


def test_the_default_encoders_are_pinned_without_asking_the_hub(hub):
    for name in (DEFAULT_ENCODER, SIGLIP):
        assert re.fullmatch("[0-9a-f]{40}", pinned(named(name)).revision)
    assert hub.requests == []


def test_a_model_without_a_revision_keeps_the_main_that_is_cached(hub, vit, monkeypatch):
    old = hub.publish(NAME, files_of(vit))
    checksum = create_encoder(named()).checksum()
    monkeypatch.setitem(PINS, NAME, hub.publish(NAME, retrained(files_of(vit))))
    assert create_encoder(named()).checksum() == checksum
    assert pinned(named()).revision == PINS[NAME]
    assert pinned(named(revision="main")).revision == old


def test_embed_records_the_revision_of_an_encoder_that_is_trained(hub, vit, tmp_path):
    commit = hub.publish(NAME, files_of(vit))
    aligned, out = tmp_path / "aligned", tmp_path / "out"
    aligned.mkdir()
    out.mkdir()
    for name in ("alignment.json", "crops.arrow"):
        (aligned / name).touch()
    embed(aligned, named(trained=True), Work(out, tmp_path))
    assert json.loads((out / "encoder.json").read_bytes())["revision"] == commit


def test_the_text_tower_downloads_only_its_tokenizer_and_from_the_same_commit(hub, clip, capfd):
    hub.publish(NAME, files_of(clip))
    settings = pinned(named())
    hub.publish(NAME, retrained(files_of(clip)))
    hub.downloads.clear()
    capfd.readouterr()
    assert TextTower(NAME, revision=settings.revision).scale.item() == pytest.approx(100)
    assert sorted(hub.downloads) == ["tokenizer.json", "tokenizer_config.json"]
    assert f"Downloading the encoder {NAME}" in capfd.readouterr().err
    hub.requests.clear()
    TextTower(NAME, revision=settings.revision)
    assert hub.requests == []


def test_a_model_without_a_text_tower_is_refused_before_its_weights_are_downloaded(hub, vit):
    hub.publish(NAME, files_of(vit))
    with pytest.raises(UserError, match="need a CLIP or SigLIP encoder"):
        TextTower(NAME)
    assert hub.downloads == ["config.json"]


def test_a_shard_that_the_cache_lacks_is_downloaded(hub, vit, tmp_path):
    folder = shutil.copytree(vit, tmp_path / "sharded")
    (folder / "model.safetensors").unlink()
    transformers.AutoModel.from_pretrained(vit).save_pretrained(folder, max_shard_size="200kB")
    hub.publish(NAME, files_of(folder))
    checksum = create_encoder(named()).checksum()
    next(Path(constants.HF_HUB_CACHE).rglob("model-00002*")).unlink()
    assert create_encoder(named()).checksum() == checksum


@pytest.mark.parametrize("name", [NAME, DEFAULT_ENCODER, "timm/resnet18"])
def test_offline_the_error_says_so(hub, name, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_endpoint(monkeypatch, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UserError, match=r"cannot be reached .* offline.*hf download"):
            create_encoder(named(name))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(UserError, match=r"offline mode is on\. Unset HF_HUB_OFFLINE"):
            create_encoder(named(name))


def test_other_failures_are_not_blamed_on_the_network(hub, vit, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="no public model on the Hugging Face Hub with this name"):
        pinned(named())
    hub.publish(NAME, {"config.json": b"{}"})
    with pytest.raises(UserError, match=r"it has no preprocessor_config\.json"):
        pinned(named())
    with pytest.raises(UserError, match="it has no revision 'v2'"):
        pinned(named(revision="v2"))
    hub.publish(NAME, files_of(vit))
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(UserError, match=r"cannot write to .* HF_HOME"):
        pinned(named())


@pytest.mark.parametrize("relative", [False, True])
def test_a_folder_that_has_moved_is_not_looked_for_on_the_hub(
    hub, vit, tmp_path, monkeypatch, relative
):
    hub.publish(NAME, files_of(vit))
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(vit, tmp_path / NAME)
    settings = pinned(named(NAME if relative else folder))
    create_encoder(settings)
    folder.rename("elsewhere")
    for use in (lambda: create_encoder(settings), lambda: TextTower(settings.encoder)):
        with pytest.raises(UserError, match=r"folder .*vit does not exist.*--encoder DIR"):
            use()
    assert hub.requests == []


def test_a_folder_does_not_shadow_the_hub_model_that_was_recorded(hub, vit, tmp_path, monkeypatch):
    hub.publish(NAME, files_of(vit))
    settings = pinned(named())
    monkeypatch.chdir(tmp_path)
    (tmp_path / NAME).mkdir(parents=True)
    assert create_encoder(settings).checksum() == create_encoder(named(vit)).checksum()


@pytest.mark.parametrize("file", ["config.json", "preprocessor_config.json"])
def test_a_model_s_own_code_is_neither_run_nor_asked_about(clip, tmp_path, monkeypatch, file):
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("The user was asked"))
    folder, trace = shutil.copytree(clip, tmp_path / "custom"), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w')")
    classes = dict.fromkeys(["AutoConfig", "AutoModel", "AutoImageProcessor"], "own.Own")
    config = json.loads((folder / file).read_bytes()) | {"auto_map": classes}
    (folder / file).write_text(json.dumps(config))
    create_encoder(named(folder))  # transformers has code of its own for this kind
    (folder / file).write_text(
        json.dumps(config | {"model_type": "own", "image_processor_type": "Own"})
    )
    with pytest.raises(UserError, match="code of their own, which orderlearn never runs"):
        create_encoder(named(folder))
    if file == "config.json":
        with pytest.raises(UserError, match="never runs"):
            TextTower(str(folder))
    assert not trace.exists()


@pytest.mark.parametrize("name", [NAME, "timm/test_resnet.r160_in1k"])
def test_code_in_a_pickled_checkpoint_is_not_run(hub, vit, tmp_path, name):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    hub.publish(name, pickled(files_of(vit), {"weight": Touch()}))
    with pytest.raises(UserError, match="never runs"):
        create_encoder(named(name))
    assert not (tmp_path / "ran").exists()


def test_a_pickled_checkpoint_of_plain_tensors_loads(hub, vit):
    files = files_of(vit)
    hub.publish(NAME, pickled(files, load(files["model.safetensors"])))
    assert create_encoder(named()).checksum() == create_encoder(named(vit)).checksum()
