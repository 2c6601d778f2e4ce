import pandas as pd

GRADES = ("unripe", "early", "=half", "ripe", "over $ripe$")
SMALL = {"encoder": "small", "size": 48}


def fruit_table(fruit, path, label=lambda grade: grade, **columns):
    """The class folders as a table, with `label` applied to each grade's position."""
    files = sorted(fruit.rglob("*.jpg"), key=lambda file: file.name)
    labels = [label(GRADES.index(file.parent.name)) for file in files]
    pd.DataFrame({"image": files, "label": labels, **columns}).to_csv(path, index=False)
    return path
