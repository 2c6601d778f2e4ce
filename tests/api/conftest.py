import pytest

import orderlearn
from orderlearn.data.datasets.drawing import draw_face, draw_scene
from tests.support.own_data import GRADES, SMALL, fruit_table


@pytest.fixture(scope="session")
def fruit(tmp_path_factory):
    """Class folders of five named grades."""
    root = tmp_path_factory.mktemp("fruit")
    for number in range(150):
        folder = root / GRADES[number % 5]
        folder.mkdir(exist_ok=True)
        draw_scene(number % 5 / 4, number).save(folder / f"{number:03}.jpg")
    return root


@pytest.fixture(scope="session")
def graded(fruit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    orderlearn.fit(fruit, folder, order=GRADES, **SMALL)
    return folder


@pytest.fixture(scope="session")
def numbered(fruit, tmp_path_factory):
    """A model of the same pictures, with the labels 0 to 4. It has not seen a fifth of them."""
    table = fruit_table(fruit, tmp_path_factory.mktemp("table") / "t.csv")
    return orderlearn.fit(table, method="order", **SMALL)


@pytest.fixture(scope="session")
def unseen(tmp_path_factory):
    """Class folders of other pictures."""
    root = tmp_path_factory.mktemp("unseen")
    for number in range(40):
        (root / GRADES[number % 5]).mkdir(exist_ok=True)
        draw_scene(number % 5 / 4, 3000 + number).save(root / GRADES[number % 5] / f"{number}.jpg")
    return root


@pytest.fixture(scope="session")
def faces(tmp_path_factory):
    """A table of ages from 0, with subjects and groups."""
    root, lines = tmp_path_factory.mktemp("faces"), ["image,label,subject,group"]
    for number in range(160):
        person, age = number // 2, number * 7 % 61
        gender = ("Male", "Female")[person % 2]
        draw_face(age, gender, "Asian", person, number).save(root / f"{number}.jpg")
        lines.append(f"{number}.jpg,{age},{person},{gender}")
    (root / "labels.csv").write_text("\n".join(lines))
    return root / "labels.csv"


@pytest.fixture(scope="session")
def aged(faces):
    return orderlearn.fit(faces, faces=True, chains="group", **SMALL)
