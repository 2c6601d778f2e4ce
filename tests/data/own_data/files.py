"""Empty image files and tables, which are all that the readers look at."""

import pytest

from orderlearn.core.errors import UserError
from orderlearn.data.own_data.labels import read_labels
from orderlearn.data.own_data.layout import Layout


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def table(root, content, name="labels.csv"):
    (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root / name


def read(source, order=(), **layout):
    return read_labels(source, order, Layout(**layout))


def labels_of(source, order=(), **layout):
    rows = read(source, order, **layout).rows
    return dict(zip(rows.image, rows.label, strict=True))


def refusal(source, order=(), **layout):
    with pytest.raises(UserError) as error:
        read(source, order, **layout)
    assert "\n" not in error.value.message
    return error.value.message
