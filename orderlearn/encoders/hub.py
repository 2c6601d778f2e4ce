"""Finding an encoder's files: in a local folder, in the Hugging Face cache, or on the Hub.

Every download happens here. transformers and timm are only given local paths, so an encoder that
is already cached needs no network.
"""

import errno
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants, errors
from tqdm import tqdm

from orderlearn.core.errors import UserError
from orderlearn.core.progress import note
from orderlearn.encoders.settings import EncoderSettings

# The commits of the encoders that the defaults, the presets and the docs name.
PINS = {
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "google/siglip2-large-patch16-256": "787800c8990e6f058423089178e718139608408c",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "timm/efficientnet_b0.ra_in1k": "1b5383e5f79cc0f7fc067e372f8f26a5fa73f26a",
    "timm/mobilenetv4_conv_small.e2400_r224_in1k": "331fb803779522b685cf942e15f914fb6741c1eb",
    "timm/resnet18.a1_in1k": "491b427b45c94c7fb0e78b5474cc919aff584bbf",
    "timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
}

# A part of a model is a list of alternative file names. The first one that exists is used.
Part = Sequence[str]
CONFIG = ("config.json",)
PROCESSOR = ("preprocessor_config.json", "processor_config.json")
WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
IMAGE_ENCODER = (CONFIG, PROCESSOR, WEIGHTS)
TOKENIZER = (("tokenizer_config.json",), ("tokenizer.json", "spiece.model", "vocab.json"))
# The files that belong with another file, if the model has them.
COMPANIONS = {
    "model.safetensors.index.json": ("model-*.safetensors",),
    "pytorch_model.bin.index.json": ("pytorch_model-*.bin",),
    "tokenizer_config.json": ("special_tokens_map.json", "added_tokens.json", "*.model"),
    "vocab.json": ("merges.txt",),
}
UNWRITABLE = (errno.EACCES, errno.EDQUOT, errno.ENOSPC, errno.ENOTDIR, errno.EROFS)
TIMEOUT = 20  # Seconds to wait for the Hub's first answer.


def pinned(settings: EncoderSettings) -> EncoderSettings:
    """Return the settings that a model should record, so that it finds the same encoder later.

    An encoder from the Hub gets its commit, which may mean downloading it now. A relative folder
    gets a leading `./`, so that it is never taken for a name on the Hub.
    """
    name, revision = settings.encoder, settings.revision or PINS.get(settings.encoder)
    if name == "small":
        revision = None
    elif is_folder(name, settings.revision):
        name, revision = f"./{name}" if _could_be_on_hub(name) else name, None
    elif not re.fullmatch("[0-9a-f]{40}", revision or ""):
        if name.startswith("timm/"):
            from orderlearn.encoders.from_timm import fetch_weights  # timm is slow to import.

            weights = fetch_weights(name, revision)
            revision = weights.parent.name if weights else None
        else:
            revision = fetch(name, revision, IMAGE_ENCODER).name
    beside = tuple(map(pinned, settings.beside))
    return settings.model_copy(update={"encoder": name, "revision": revision, "beside": beside})


def is_folder(name: str, revision: str | None) -> bool:
    """Check whether `name` means a local folder. Only an encoder from the Hub has a revision."""
    if not _could_be_on_hub(name):
        return True
    return not revision and not name.startswith("timm/") and Path(name).is_dir()


def _could_be_on_hub(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name, re.ASCII))


def fetch(name: str, revision: str | None, parts: Sequence[Part]) -> Path:
    """Return a local folder with these parts of a model, and download the ones that are missing."""
    if is_folder(name, revision):
        if not Path(name).is_dir():
            raise UserError(
                f"The encoder's folder {name} does not exist. "
                "If it has moved, give its new place with --encoder DIR."
            )
        return Path(name)
    # A model without a revision was fitted on `main`, so a cached `main` is its best match.
    wanted = revision or PINS.get(name, "main")
    return (
        cached(name, revision or "main", parts)
        or cached(name, wanted, parts)
        or _download(name, wanted, parts)
    )


def cached(name: str, revision: str, parts: Sequence[Part]) -> Path | None:
    for part in parts:
        found = (hub.try_to_load_from_cache(name, file, revision=revision) for file in part)
        path = next((Path(path) for path in found if isinstance(path, str)), None)
        if path is None or not all(shard.exists() for shard in _shards(path)):
            return None
    return path.parent if path else None


def _shards(path: Path) -> set[Path]:
    if not path.name.endswith(".index.json"):
        return set()
    return {path.parent / file for file in json.loads(path.read_bytes())["weight_map"].values()}


def _download(name: str, revision: str, parts: Sequence[Part]) -> Path:
    with explaining_failures(name, revision):
        info = hub.HfApi().model_info(name, revision=revision, files_metadata=True, timeout=TIMEOUT)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}
        files = [file for part in parts for file in _files_of(name, part, list(sizes))]
        missing = [
            file
            for file in files
            if not isinstance(hub.try_to_load_from_cache(name, file, revision=info.sha), str)
        ]
        if set(missing) - set(CONFIG):
            size = tqdm.format_sizeof(sum(sizes[file] for file in missing), "B")
            note(f"Downloading the encoder {name} ({size}) to {constants.HF_HUB_CACHE}")
        # Asking for a branch by its name also records its commit, for later runs without a network.
        paths = [
            hub.hf_hub_download(name, file, revision=revision, tqdm_class=_Bar) for file in files
        ]
    return Path(paths[-1]).parent


def _files_of(name: str, part: Part, available: list[str]) -> list[str]:
    """List a part's files with its main file last, so an interrupted download looks incomplete."""
    for file in part:
        if file in available:
            patterns = COMPANIONS.get(file, ())
            top = [other for other in available if "/" not in other]
            return [other for other in top if any(fnmatch(other, p) for p in patterns)] + [file]
    raise UserError(f"Cannot load the encoder {name!r}: it has no {part[0]}")


class _Bar(tqdm):
    """A download bar that stays visible in logs and when transformers turns its own bars off."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        pause = 0.2 if sys.stderr.isatty() else 20
        hidden = bool(constants.HF_HUB_DISABLE_PROGRESS_BARS)
        file = options.get("desc", "").rpartition("/")[2]  # The client may give a whole URL.
        options |= {"desc": file, "mininterval": pause, "disable": hidden}
        super().__init__(*arguments, **options)


@contextmanager
def explaining_failures(name: str, revision: str) -> Iterator[None]:
    elsewhere = (
        f"download it on another machine (hf download {name} --revision {revision}) and copy it "
        f"into {constants.HF_HUB_CACHE}"
    )
    try:
        yield
        return
    except UserError:
        raise
    except errors.OfflineModeIsEnabled:
        cause = (
            "it has not been downloaded yet, and offline mode is on. "
            f"Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one run, or {elsewhere}."
        )
    except errors.GatedRepoError:
        cause = "access to it is restricted. Accept its terms on the Hub, and run `hf auth login`."
    except errors.RepositoryNotFoundError:
        cause = (
            "there is no folder and no public model on the Hugging Face Hub with this name. "
            "Check the spelling. If it is a folder that has moved, pass --encoder DIR."
        )
    except errors.RevisionNotFoundError:
        cause = f"it has no revision {revision!r}."
    except errors.HfHubHTTPError as error:
        cause = f"{constants.ENDPOINT} answered with the HTTP status {error.response.status_code}."
    except Exception as error:  # The Hub's client does not wrap the errors of its HTTP libraries.
        if isinstance(error, OSError) and error.errno in UNWRITABLE:
            cause = (
                f"cannot write to {constants.HF_HUB_CACHE} ({error.strerror}). "
                "HF_HOME sets another place for the cache."
            )
        else:
            detail = str(error).partition("\n")[0] or type(error).__name__
            cause = (
                f"it has not been downloaded yet, and {constants.ENDPOINT} cannot be reached "
                f"({detail}). If this machine is offline, connect it for one run, or {elsewhere}."
            )
    raise UserError(f"Cannot load the encoder {name!r}: {cause}")
