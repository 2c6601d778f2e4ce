"""Find a dataset's files in the mirror or among the user's copies, or else download them."""

import os
import shutil
from importlib.metadata import distributions
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pooch

from orderlearn.core.errors import UserError
from orderlearn.data.datasets.settings import ImageSource, ListSource

ENDINGS = ("", ".tar.gz", ".tgz", ".tar.xz", ".tar", ".zip")
RETRIES = 2  # after a broken connection or a wrong checksum


def fetch_images(name: str, source: ImageSource, copies: Path) -> Path:
    """Return the archive or folder called `name`. A download is saved in `copies`."""
    if source.path:
        if not source.path.expanduser().exists():
            raise UserError(f"The path given for {name} does not exist: {source.path}")
        return source.path.expanduser()
    if found := _find([name + ending for ending in ENDINGS], copies):
        return found
    if source.package:
        return _in_package(name, source.package, copies)
    if source.url is None:
        raise UserError(f"{name} cannot be downloaded. {_where_to_put(name, copies)}")
    if source.pieces > 1:
        return _join_pieces(name, source.url, source, copies)
    archive = name + "".join(Path(source.url).suffixes)
    return _download(source.url, source.md5, copies / archive, _where_to_put(name, copies))


def fetch_list(source: ListSource, copies: Path, name: str) -> Path:
    """Find or download one file of a published list, and check its MD5 or its length."""
    md5, characters = source.md5.get(name), source.characters.get(name)
    if not (md5 or characters):
        raise UserError(f"params.yaml gives neither md5 nor characters for the list {name}")
    advice = f"Put a copy in {copies}/ or in the folder that ORDERLEARN_MIRROR names."
    # Only `splits/` is searched in depth, because other folders may hold whole datasets.
    found = _find([name, f"splits/**/{name}"], copies)
    found = found or _download(source.url + name, md5, copies / name, advice)
    if md5 and pooch.file_hash(str(found), "md5") != md5:
        raise UserError(f"{found} is not the published list: its MD5 differs from params.yaml's")
    if characters and (length := len(found.read_text("ascii", "replace"))) != characters:
        raise UserError(
            f"{found} is not the published list: it has {length:,} characters, not "
            f"{characters:,}. Delete it to download it again."
        )
    return found


def _find(patterns: list[str], copies: Path) -> Path | None:
    folders = [copies]
    if mirror := os.environ.get("ORDERLEARN_MIRROR"):
        folders.insert(0, Path(mirror).expanduser())
        if not folders[0].is_dir():
            raise UserError(f"ORDERLEARN_MIRROR is not a folder: {mirror}")
    matches = (sorted(folder.glob(pattern)) for folder, pattern in product(folders, patterns))
    return next((paths[0] for paths in matches if paths), None)


def _in_package(name: str, package: str, copies: Path) -> Path:
    for installed in distributions(name=package):
        return Path(str(installed.locate_file(name)))
    raise UserError(
        f"For {name}, run `pip install {package}`. Or else: {_where_to_put(name, copies)}"
    )


def _download(url: str, md5: str | None, target: Path, advice: str) -> Path:
    pooch.get_logger().setLevel("WARNING")
    # The simpler `pooch.retrieve` cannot retry a failed download.
    hashes, urls = {target.name: md5 and f"md5:{md5}"}, {target.name: url}
    source = pooch.Pooch(target.parent, "", hashes, urls, retry_if_failed=RETRIES)
    try:
        return Path(source.fetch(target.name, progressbar=True))
    except OSError as error:
        raise UserError(f"Cannot download {url} ({error}). {advice}") from None
    except ValueError:
        raise UserError(f"The download of {url} does not have the MD5 {md5}. {advice}") from None


def _join_pieces(name: str, url: str, source: ImageSource, copies: Path) -> Path:
    """Fetch the pieces `<archive>aa`, `<archive>ab` and so on, and join them into the archive."""
    archive = copies / Path(url).name
    partial = archive.with_name(archive.name + ".partial")
    copies.mkdir(parents=True, exist_ok=True)
    with partial.open("wb") as joined:
        for letters in list(product(ascii_lowercase, repeat=2))[: source.pieces]:
            ending = "".join(letters)
            piece = _find([archive.name + ending], copies) or _download(
                url + ending, None, copies / (archive.name + ending), _where_to_put(name, copies)
            )
            with piece.open("rb") as part:
                shutil.copyfileobj(part, joined)
    if pooch.file_hash(str(partial), "md5") != source.md5:
        partial.unlink()
        raise UserError(
            f"The joined pieces of {name} do not have the MD5 {source.md5}. "
            f"Delete them to try again. {_where_to_put(name, copies)}"
        )
    return partial.replace(archive)


def _where_to_put(name: str, copies: Path) -> str:
    return (
        f"Put your copy, as a folder {name} or an archive such as {name}.zip or {name}.tar.gz, "
        f"in {copies}/ or in the folder that ORDERLEARN_MIRROR names."
    )
