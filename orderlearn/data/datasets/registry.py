"""Datasets by name.

A reader is a module with `NAME` (of its folder or archive), `TERMS`, and `read(root)`, which gives
`path`, `name` and `label`, and any other manifest column. A dataset that published lists refer to
also gives `key`, and has `key(names)` to find it from the lists' names. One whose labels stand for
grades names them in `GRADES`.
"""

from types import ModuleType

from orderlearn.data.datasets.readers import (
    aadb,
    afad,
    clap,
    crowdbeauty,
    fgnet,
    hci,
    morph,
    utkface,
    websites,
)

READERS: dict[str, ModuleType] = {
    "utkface": utkface,
    "fgnet": fgnet,
    "morph": morph,
    "afad": afad,
    "aadb": aadb,
    "clap": clap,
    "hci": hci,
    "crowdbeauty": crowdbeauty,
    "websites": websites,
}
