"""The dataset readers, by name.

A reader is a module with `NAME` (of its folder or archive), `TERMS` and `read(root)`. `read`
returns a table with the columns `path`, `name` and `label`, and any other manifest column.

If published lists refer to the dataset, the table also has a column `key`, and the module has a
function `key(names)` that turns the listed file names into those keys. If the labels are indices
of named grades, the module lists the names in `GRADES`. Comparisons go in the column `votes`.
"""

from types import ModuleType

from orderlearn.data.datasets.readers import (
    aadb,
    afad,
    clap,
    coffee,
    crowdbeauty,
    elpv,
    fgnet,
    hci,
    morph,
    utkface,
    websites,
    websites_pairs,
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
    "coffee": coffee,
    "elpv": elpv,
    "websites": websites,
    "websites_pairs": websites_pairs,
}
