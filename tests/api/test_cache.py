import os
import pickle
import shutil
import sqlite3
import stat
import subprocess
import sys
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import diskcache
import pandas as pd
import pytest
import torch
import transformers
from click.testing import CliRunner

import orderlearn
from orderlearn.api import cache, dataset, preprocessor
from orderlearn.api.cache import Cache, checkpoint_folder, location
from orderlearn.api.labelled import read_labelled
from orderlearn.api.options import FitOptions
from orderlearn.api.preprocessor import Preprocessor
from orderlearn.cli import main
from orderlearn.core import hardware
from orderlearn.core.errors import UserError
from orderlearn.data.datasets.drawing import draw_scene
from orderlearn.data.faces import align
from orderlearn.encoders import frozen
from orderlearn.models.card import Preprocessing
from tests.support.language import TINY
from tests.support.own_data import SMALL, fruit_table

pytestmark = pytest.mark.slow

COUNT = 12
PACKAGE = Path(orderlearn.__file__).parent


@pytest.fixture
def rows(tmp_path):
    for number in range(COUNT):
        (folder := tmp_path / "images" / str(number % 3)).mkdir(parents=True, exist_ok=True)
        draw_scene(number % 3 / 2, number).save(folder / f"{number}.jpg")
    return read_labelled(tmp_path / "images", (), FitOptions()).rows


@pytest.fixture
def calls(monkeypatch):
    """Counts the slow steps. At 224 pixels, a batch on a CPU has four images."""
    counts = Counter()

    def count(module, name, step):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, **k: counts.update([step]) or original(*a, **k)
        )

    count(align, "_crop", "crops")
    count(frozen, "create_encoder", "loads")
    count(frozen, "centre_pixels", "batches")
    count(dataset, "with_pictures", "groupings")
    monkeypatch.setattr(frozen, "device", lambda: torch.device("cpu"))
    return counts


def reader(checksum=None, crop=48, faces=False, **encoder):
    encoder = {"encoder": "small", "size": 224, "degrade_every": 3} | encoder
    alignment = {"size": crop, "faces": faces}
    return Preprocessor(Preprocessing(alignment=alignment, encoder=encoder, checksum=checksum))


def result(rows, **settings):
    table, crops, inputs = dataset.read_dataset(reader(**settings), rows, to_train=True)
    arrays = [(array.shape, array.tobytes()) for array in (inputs.data, inputs.degraded)]
    return table.to_csv(), list(table.dtypes), list(crops), inputs.preprocessing, arrays


def uncached(rows, **settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORDERLEARN_CACHE", "off")
        return result(rows, **settings)


def database():
    return location() / "entries/cache.db"


def save_vit(folder, seed):
    torch.manual_seed(seed)
    config = transformers.ViTConfig(**TINY, num_hidden_layers=2, image_size=32, patch_size=8)
    transformers.ViTModel(config).save_pretrained(folder)
    transformers.ViTImageProcessor().save_pretrained(folder)
    return {"encoder": str(folder), "size": 32}


@pytest.mark.parametrize("aligned", [False, True])
def test_a_second_run_computes_nothing(rows, calls, request, aligned):
    if aligned:
        rows = read_labelled(request.getfixturevalue("faces"), (), FitOptions()).rows[:COUNT]
    first = result(rows, faces=aligned)
    assert calls == {"crops": COUNT, "loads": 1, "batches": 3 + 1, "groupings": 1}
    calls.clear()
    assert result(rows, faces=aligned) == first
    assert calls == {}


def test_cached_columns_are_those_of_with_pictures(rows):
    Path(rows["path"][0]).unlink()
    table, crops, _ = dataset.read_dataset(reader(), rows)
    pd.testing.assert_frame_equal(table, dataset.with_pictures(table, crops))


def test_only_a_changed_picture_is_computed_again(rows, calls):
    result(rows)
    calls.clear()
    draw_scene(0.5, 99).save(rows["path"][1])
    found = result(rows)
    assert calls == {"crops": 1, "loads": 1, "batches": 1, "groupings": 1}
    assert found == uncached(rows)


def test_renamed_pictures_are_only_grouped_again(rows, calls):
    result(rows)
    calls.clear()
    views = rows.assign(image=[f"a.rf.{number:032x}.jpg" for number in range(COUNT)])
    assert dataset.read_dataset(reader(), views).rows["picture"].nunique() == 1
    assert calls == {"groupings": 1}


def test_features_do_not_depend_on_what_was_cached(rows, monkeypatch):
    """Real encoders differ in the last bit between batch sizes. This one differs plainly."""
    pixels = frozen.centre_pixels
    monkeypatch.setattr(frozen, "centre_pixels", lambda b, s: pixels(b, s) // len(b))
    result(rows[:5])
    assert result(rows) == uncached(rows)


@pytest.mark.parametrize(
    "change", [{"size": 200}, {"margin": 8}, {"depths": 2}, {"crop": 64}, {"degrade_every": 2}]
)
def test_other_settings_give_their_own_features(rows, change):
    assert result(rows)[-1] != (found := result(rows, **change))[-1]
    assert found == uncached(rows, **change)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(preprocessor, "CODE", b"edited"), (hardware, "gains_from_int8", lambda: "other")],
)
def test_other_code_or_hardware_reuses_nothing(rows, calls, monkeypatch, module, name, value):
    result(rows)
    monkeypatch.setattr(module, name, value)
    result(rows)
    assert (calls["crops"], calls["batches"]) == (2 * COUNT, 8)


def test_an_edit_changes_the_digest_of_the_code(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    digests = {preprocessor.code_digest(copy)}
    for file in ("encoders/int8.py", "data/images/degrade.py", "core/hardware.py"):
        (copy / file).write_text("edited = True")
        digests.add(preprocessor.code_digest(copy))
    assert len(digests) == 4


def test_a_local_encoder_is_known_by_its_weights(rows, calls, tmp_path):
    vit = save_vit(tmp_path / "vit", 0)
    first = result(rows, **vit)
    assert result(rows, **vit) == first
    assert calls["loads"] == 1
    save_vit(tmp_path / "vit", 1)
    assert result(rows, **vit)[-1] != first[-1]
    with pytest.raises(UserError, match="not those that this model was trained on"):
        result(rows, checksum=first[3].checksum, **vit)
    assert calls["loads"] == 2


def test_a_cached_run_does_not_import_transformers(rows, tmp_path):
    vit = save_vit(tmp_path / "vit", 0)
    settings = result(rows, **vit)[3].model_dump()
    script = f"""
import sys, pandas
from orderlearn.api.preprocessor import Preprocessing, Preprocessor
from orderlearn.api.dataset import read_dataset
read_dataset(Preprocessor(Preprocessing(**{settings})), pandas.DataFrame({rows.to_dict()}), True)
assert "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=PACKAGE.parent, check=True)


def test_an_interrupted_run_goes_on_where_it_stopped(rows, calls, monkeypatch):
    pixels = frozen.centre_pixels
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(
            frozen, "centre_pixels", lambda *a: sys.exit() if calls["batches"] == 2 else pixels(*a)
        )
        result(rows)
    found = result(rows)
    assert (calls["crops"], calls["batches"]) == (COUNT, 3 + 1)
    assert found == uncached(rows)


def test_unreadable_files_are_tried_again(rows, calls):
    Path(rows["path"][0]).unlink()
    Path(rows["path"][1]).write_bytes(b"no image")
    assert result(rows) == result(rows)
    assert calls["crops"] == COUNT + 2


def test_predicting_uses_no_cache(rows):
    own = reader()
    inputs = own.inputs(crop.bytes for crop in own.crops(map(Path, rows["path"])))
    assert (len(inputs.data), inputs.preprocessing.checksum > 0) == (COUNT, True)
    assert not location().exists()


def test_crops_are_not_held_in_memory():
    tracemalloc.start()
    crops = dataset.CropFile(align.Crop("ok", "", "", bytes([n]) * 10**5) for n in range(200))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6
    assert (len(crops), crops[7], crops[-1]) == (200, bytes([7]) * 10**5, bytes([199]) * 10**5)


def test_a_damaged_database_is_replaced(rows, calls):
    first = result(rows)
    database().write_bytes(b"damaged" * 1000)
    assert result(rows) == first
    calls.clear()
    assert result(rows) == first
    assert calls["batches"] == 0


class Trap:
    def __reduce__(self):
        return sys.exit, ("The entry was unpickled",)


@pytest.mark.parametrize(
    "change",
    [
        "value = CAST(substr(value, 1, length(value) - 2) || 'xx' AS BLOB)",
        "value = (SELECT value FROM Cache LIMIT 1)",
        f"mode = 4, value = x'{pickle.dumps(Trap()).hex()}'",
    ],
    ids=["overwritten", "swapped", "pickled"],
)
def test_damaged_entries_are_not_used(rows, change):
    first = result(rows)
    with closing(sqlite3.connect(database())) as connection, connection:
        assert connection.execute(f"UPDATE Cache SET {change}").rowcount > COUNT
    assert result(rows) == first


def test_a_full_cache_is_left_out(rows, monkeypatch, capsys):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(diskcache.Cache, "set", full)
    assert result(rows) == uncached(rows)
    assert "disk is full" in capsys.readouterr().err


def test_a_folder_that_cannot_be_written_is_left_out(rows, monkeypatch):
    monkeypatch.setenv("ORDERLEARN_CACHE", rows["path"][0])
    assert result(rows) == uncached(rows)
    with checkpoint_folder("key") as folder:
        assert folder is None


def test_eviction_during_a_run_changes_nothing(rows, monkeypatch):
    monkeypatch.setenv("ORDERLEARN_CACHE_GB", "0.00005")
    assert result(rows) == result(rows) == uncached(rows)


def test_two_runs_at_once(rows):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(result, [rows, rows])) == [uncached(rows)] * 2


def test_the_least_recently_used_entries_go_first(monkeypatch):
    monkeypatch.setenv("ORDERLEARN_CACHE_GB", "0.001")
    with Cache() as entries:
        for number in range(200):
            entries.put(bytes([number]), bytes(20_000))
            entries.get(bytes([0]))
        assert [bool(entries.get(bytes([number]))) for number in (0, 1, 199)] == [True, False, True]
    assert database().stat().st_size <= 10**6


@pytest.mark.parametrize("limit", ["ten", "-1", "nan", "inf"])
def test_a_bad_limit_is_refused(monkeypatch, limit):
    monkeypatch.setenv("ORDERLEARN_CACHE_GB", limit)
    with pytest.raises(UserError, match="ORDERLEARN_CACHE_GB"):
        Cache()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_only_the_caches_own_folder_is_made_private_and_cleared(rows, tmp_path, monkeypatch):
    monkeypatch.setenv("ORDERLEARN_CACHE", str(tmp_path))
    tmp_path.chmod(0o755)
    location().mkdir(0o755)
    result(rows)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path, location())] == [0o755, 0o700]
    with suppress(KeyError), checkpoint_folder("failed") as failed:
        raise KeyError
    assert str(location()) in CliRunner().invoke(main, ["cache"]).output
    assert database().exists()
    with checkpoint_folder("running") as running:
        assert ": 0.000 GB" in CliRunner().invoke(main, ["cache", "--clear"]).output
        assert [path.exists() for path in (running, failed, database())] == [True, False, False]
    assert len(list(tmp_path.rglob("*.jpg"))) == COUNT


def test_the_cache_can_be_turned_off(rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ORDERLEARN_CACHE", "off")
    result(rows)
    with checkpoint_folder("key") as folder:
        assert folder is None
    assert "is off" in CliRunner().invoke(main, ["cache", "--clear"]).output
    assert list(tmp_path.iterdir()) == [tmp_path / "images"]


def test_checkpoints_last_until_their_fit_ends():
    with suppress(KeyError), checkpoint_folder("key") as folder:
        (folder / "epoch").touch()
        raise KeyError
    with checkpoint_folder("key") as again, checkpoint_folder("key") as rival:
        assert (again / "epoch").exists()
        assert rival is None
    assert not folder.exists()


def test_only_the_newest_abandoned_checkpoints_are_kept():
    folders = []
    for number in range(cache.KEPT_FITS + 3):
        with suppress(KeyError), checkpoint_folder(str(number)) as folder:
            folders.append(folder)
            os.utime(folder, (number, number))
            raise KeyError
    assert {path.with_suffix("") for path in folder.parent.iterdir()} == set(folders[3:])


def test_fit_and_evaluate_share_the_cache_and_predict_leaves_it_alone(fruit, calls, tmp_path):
    table = fruit_table(fruit, tmp_path / "labels.csv")
    first = orderlearn.fit(table, **SMALL)
    calls.clear()
    orderlearn.fit(table, tmp_path / "model", **SMALL)
    orderlearn.load(tmp_path / "model").adapt(table)
    with pytest.raises(UserError, match="already seen all"):
        orderlearn.load(tmp_path / "model").evaluate(table)
    assert set(calls) <= {"groupings"}
    shutil.rmtree(location())
    image = next(fruit.rglob("*.jpg"))
    second = orderlearn.load(tmp_path / "model")
    pd.testing.assert_frame_equal(first.predict(image), second.predict(image))
    second.compare(image, image)
    assert not location().exists()
