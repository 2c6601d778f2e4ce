import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pandas as pd
import pytest

from orderlearn import UserError
from orderlearn.data.datasets import archives
from orderlearn.data.datasets.download import contents_md5, download
from orderlearn.data.datasets.fetch import fetch_list
from orderlearn.data.datasets.readers import utkface, websites
from orderlearn.data.datasets.settings import Download, ImageSource, ListSource, Sources
from orderlearn.data.images.pack import Pack
from tests.support import layouts

NAMES = [
    "21_0_0_20170101000000001.jpg.chip.jpg",
    "30_1_2_20170101000000002 .jpg.chip.jpg",
    "39_1_20170101000000003.jpg.chip.jpg",
    "55_0_4_20170101000000004jpg.chip.jpg",
]


def md5(path):
    return hashlib.md5(path.read_bytes()).hexdigest()


class Host:
    """UTKFace and its split, served on the loopback interface."""

    def __init__(self, folder, url, requests, faults):
        self.folder, self.url, self.requests, self.faults = folder, url, requests, faults
        self.served, self.out, self.copies = folder / "served", folder / "out", folder / "copies"
        (self.served / "UTKFace").mkdir()
        self.out.mkdir()
        for name in NAMES:
            (self.served / "UTKFace" / name).write_text(name)
        shutil.make_archive(self.served / "UTKFace", "gztar", self.served, "UTKFace")
        self.archive = self.served / "UTKFace.tar.gz"
        (self.served / "utk_train.csv").write_text(f",file,age\n0,{NAMES[0]},0\n1,{NAMES[1]},9\n")
        (self.served / "utk_test.csv").write_text(f",file,age\n2,{NAMES[3]},34\n")
        self.lists = {path.name: md5(path) for path in self.served.glob("*.csv")}
        self.source = {"images": 4, "url": url + self.archive.name, "md5": md5(self.archive)}

    def download(self, **changes):
        lists = {"utk_21_60": {"url": self.url, "md5": self.lists}}
        sources = Sources(images={"utkface": self.source | changes}, lists=lists)
        download(Download(images=["utkface"], lists=["utk_21_60"]), sources, self.copies, self.out)
        return pd.read_parquet(self.out / "manifest.parquet")


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    requests, faults = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

        def send_header(self, keyword, value):
            # GitHub makes a commit's archive on request, and may not announce its length.
            if not (keyword == "Content-Length" and "/archive/" in self.path):
                super().send_header(keyword, value)

        def copyfile(self, source, outputfile):
            outputfile.write(faults.pop()(source.read()) if faults else source.read())

    (tmp_path / "served").mkdir()
    handler = partial(Handler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Host(tmp_path, f"http://127.0.0.1:{server.server_port}/", requests, faults)
        server.shutdown()


def test_a_download_is_read_packed_and_not_repeated(host, capsys):
    manifest = host.download()
    assert manifest["label"].tolist() == [21, 30, 39, 55]
    assert manifest["race"].tolist() == ["European", "Asian", "", "Other"]
    assert list(Pack(host.out / "images.arrow")) == [name.encode() for name in NAMES]
    lists = pd.read_parquet(host.out / "lists.parquet")
    assert lists[["side", "label"]].to_numpy().tolist() == [
        ["train", 21],
        ["train", 30],
        ["test", 55],
    ]
    assert "non-commercial" in capsys.readouterr().err
    host.download()
    assert len(host.requests) == 3


@pytest.mark.parametrize("form", ["folder", "archive", "zip"])
def test_the_mirror_comes_first_and_any_form_gives_the_same_pack(host, monkeypatch, form):
    host.download()
    expected = md5(host.out / "images.arrow")
    shutil.rmtree(host.copies)
    host.requests.clear()
    if form == "zip":
        shutil.make_archive(host.served / "UTKFace", "zip", host.served, "UTKFace")
        host.archive.unlink()
    if form == "folder":
        (host.served / "UTKFace/._junk.jpg").touch()
    else:
        shutil.rmtree(host.served / "UTKFace")
    monkeypatch.setenv("ORDERLEARN_MIRROR", str(host.served))
    host.download(md5="0" * 32)  # a user's copy is checked by its layout, not by its hash
    assert md5(host.out / "images.arrow") == expected
    assert not host.requests


def test_a_download_with_another_hash_is_refused_and_not_kept(host):
    with pytest.raises(UserError, match=r"MD5.*Put your copy"):
        host.download(md5="0" * 32)
    assert not list(host.copies.iterdir())


def test_a_cut_or_corrupt_download_is_tried_again(host):
    host.faults += [lambda data: data[:50], lambda data: data[::-1]]
    assert len(host.download()) == 4
    assert host.requests.count("/UTKFace.tar.gz") == 3


def test_a_download_that_is_always_cut_is_not_kept(host):
    host.faults += [lambda data: data[:50]] * 3
    with pytest.raises(UserError, match="Cannot download"):
        host.download()
    assert not list(host.copies.iterdir())


@pytest.mark.parametrize("name", ["../outside.jpg", "/outside.jpg", "a\\..\\..\\outside.jpg"])
def test_a_zip_whose_paths_leave_its_folder_is_refused(host, name):
    with zipfile.ZipFile(host.folder / "escaping.zip", "w") as archive:
        archive.writestr(name, "")
    with pytest.raises(UserError, match="not safe"):
        host.download(path=host.folder / "escaping.zip")


def test_missing_data_says_where_to_put_it(host):
    for changes in ({"url": host.url + "gone.tar.gz"}, {"url": None}):
        with pytest.raises(UserError, match=r"folder UTKFace.*copies.*ORDERLEARN_MIRROR"):
            host.download(**changes)


def test_pieces_are_joined_and_checked(host):
    data = host.archive.read_bytes()
    for ending, piece in (("aa", data[:50]), ("ab", data[50:])):
        (host.served / f"UTKFace.tar.gz{ending}").write_bytes(piece)
    with pytest.raises(UserError, match="joined pieces"):
        host.download(pieces=2, md5="0" * 32)
    assert len(host.download(pieces=2)) == 4


def download_commit(host, expected):
    """Serve the web pages as GitHub serves a commit, in a folder that is named after it."""
    repository = shutil.copytree(host.folder / websites.NAME, host.folder / "pages-0abc")
    shutil.make_archive(host.served / "archive/0abc", "gztar", host.folder, repository.name)
    source = {"images": 20, "url": host.url + "archive/0abc.tar.gz", "contents_md5": expected}
    sources = Sources(images={"websites": source})
    download(Download(images=["websites"]), sources, host.copies, host.out)


def test_an_archive_without_an_md5_is_checked_by_its_contents(host):
    folder = layouts.websites(host.folder)
    expected = contents_md5(websites.read(folder))
    (folder / "resized/english_resized/10.png").write_text("No list names this file.")
    download_commit(host, expected)
    manifest = pd.read_parquet(host.out / "manifest.parquet")
    assert manifest["split"].value_counts().to_dict() == {"train": 15, "test": 5}
    assert [path.name for path in host.copies.iterdir()] == ["WebsiteAesthetics.tar.gz"]


@pytest.mark.parametrize("changed", ["image", "label", "split"])
def test_an_archive_with_other_contents_is_refused(host, changed):
    folder = layouts.websites(host.folder)
    expected = contents_md5(websites.read(folder))
    train, test = folder / "train_means_list.csv", folder / "test_list.csv"
    if changed == "image":
        (folder / "resized/english_resized/0.png").write_text("another picture")
    elif changed == "label":
        train.write_text(train.read_text().replace(",1.0", ",1.1"))
    else:
        test.write_text(train.read_text() + test.read_text().partition("\n")[2])
        train.write_text("image,mean_score\n")
    with pytest.raises(UserError, match="does not hold the published images and labels"):
        download_commit(host, expected)
    assert not list(host.out.iterdir())


def test_an_address_without_a_checksum_is_refused():
    with pytest.raises(UserError, match="needs an md5 or a contents_md5"):
        ImageSource.parse({"images": 1, "url": "a.zip"})
    with pytest.raises(UserError, match="md5 of the joined archive"):
        ImageSource.parse({"images": 1, "url": "a.zip", "contents_md5": "0" * 32, "pieces": 2})


def test_a_copy_is_checked_by_its_count_and_against_the_lists(host):
    (host.served / "UTKFace" / NAMES[0]).unlink()
    with pytest.raises(UserError, match=r"has 3 images .* not 4"):
        host.download(path=host.served / "UTKFace")
    with pytest.raises(UserError, match=f"lacks: {NAMES[0]}"):
        host.download(path=host.served / "UTKFace", images=3)


def test_an_altered_list_is_refused(host, monkeypatch):
    (host.served / "utk_test.csv").write_text(",file,age\n")
    monkeypatch.setenv("ORDERLEARN_MIRROR", str(host.served))
    with pytest.raises(UserError, match="not the published list"):
        host.download()


def test_a_list_without_an_md5_is_checked_by_its_length(host):
    (host.served / "list.txt").write_bytes(b"a 1\r\nb 2\r\n")

    def fetch(**characters):
        return fetch_list(ListSource(url=host.url, characters=characters), host.copies, "list.txt")

    with pytest.raises(UserError, match="neither md5 nor characters"):
        fetch()
    with pytest.raises(UserError, match="has 8 characters, not 9"):
        fetch(**{"list.txt": 9})
    assert fetch(**{"list.txt": 8}).read_text() == "a 1\nb 2\n"


def test_bad_archives_are_refused(host, monkeypatch):
    cut, escaping = host.folder / "cut.tar.gz", host.folder / "escaping.tar"
    cut.write_bytes(host.archive.read_bytes()[:200])
    with pytest.raises(UserError, match="damaged"):
        host.download(path=cut)
    with tarfile.open(escaping, "w") as archive:
        archive.addfile(tarfile.TarInfo("../../outside.jpg"), io.BytesIO())
    with pytest.raises(UserError, match="not safe"):
        host.download(path=escaping)
    monkeypatch.setattr(archives, "MAX_BYTES", 50)
    with pytest.raises(UserError, match="limit"):
        host.download(path=host.archive)


def test_uncropped_utkface_photos_are_marked_for_alignment(tmp_path):
    for name in ("53__0_20170116184028385.jpg", NAMES[0]):
        (tmp_path / name).touch()
    rows = utkface.read(tmp_path)
    assert rows[["label", "aligned"]].to_numpy().tolist() == [[21, True], [53, False]]
    assert rows["gender"].isna().tolist() == [False, True]
