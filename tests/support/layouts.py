"""Drawn images laid out as the real datasets are, with lists in the authors' formats."""

import hashlib
import shutil
from itertools import product

import pandas as pd

from orderlearn.data.datasets.drawing import draw_face, draw_scene

AGES = (16, 22, 29, 37, 48, 60)
GENDERS = ("Male", "Female")
RACES = ("European", "African", "Asian")  # as the authors number them


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, "JPEG")


def faces(races, first_person, people=1):
    """Rows of (person, photo, age, gender code, race code), and their pictures."""
    kinds = product(range(people), range(2), races)
    for person, (_, gender, race) in enumerate(kinds, first_person):
        for photo, age in enumerate(AGES):
            picture = draw_face(age, GENDERS[gender], RACES[race], person, photo)
            yield (person, photo, age, gender, race), picture


def morph(root):
    rows = []
    for (person, photo, age, gender, race), picture in faces([0, 1], 100, people=2):
        name = f"{person:06}_{photo:02}{'MF'[gender]}{age}.JPG"
        save(picture, root / "MORPH/Album2" / name)
        rows.append((age, gender, race, name, f"{person:06}", "morph"))
    table = pd.DataFrame(rows, columns=["age", "gender", "race", "filename", "id", "database"])
    pd.DataFrame(
        {
            "id_num": table["id"],
            "dob": "3/4/1945",
            "doa": [f"6/1/{1945 + age}" for age in table["age"]],
            "race": table["race"].map({0: "W", 1: "B"}),
            "photo": "Album2/" + table["filename"],
        }
    ).to_csv(root / "MORPH/morph_2008_nonCommercial.csv", index=False)
    return table


def afad(root):
    for (person, photo, age, gender, race), picture in faces([2], 200, people=2):
        save(picture, root / f"AFAD-Full/{age}/{111 + gender}/{person}-{photo}.jpg")
        if photo or person % 2:  # the list takes only some
            yield age, gender, race, f"{age}_{gender}_2_{person}-{photo}.jpg", "", "afad"
    (root / "AFAD-Full/16/111/Thumbs.db").write_bytes(b"stray")


def utkface(root):
    # Table 9 needs ten training images of one age in one group.
    peers = (((p, 0, 29, 0, 0), draw_face(29, "Male", "European", p, 0)) for p in range(310, 325))
    for (person, photo, age, gender, race), picture in [*faces([0, 1, 2], 300), *peers]:
        name = f"{age}_{gender}_{race}_{person}{photo}.jpg"
        save(picture, root / f"UTKFace/{name}.chip.jpg")
        yield age, gender, race, name, "", "utk"


def fgnet(root):
    for person, age in product(range(1, 4), (0, 5, 18, 30, 45)):
        picture = draw_face(age, "Male", "European", person, age, old_print=True)
        save(picture, root / f"FGNET/images/{person:03}A{age:02}.JPG")
    shutil.make_archive(root / "FGNET", "zip", root, "FGNET")
    shutil.rmtree(root / "FGNET")


def aadb(root):
    (root / "AADB/imgListFiles_label").mkdir(parents=True)
    for side, numbers in {
        "Train": range(130),
        "Validation": range(130, 140),
        "Test": range(140, 160),
        "TestNew": [0, 1, *range(142, 160)],
    }.items():
        lines = []
        for number in numbers:
            score = number % 21 / 20
            save(draw_scene(score, number), root / f"AADB/datasetImages_warp256/farm_{number}.jpg")
            lines.append(f"farm_{number}.jpg {score}\n")
        (root / f"AADB/imgListFiles_label/imgList{side}Regression_score.txt").write_text(
            "".join(lines)
        )


def clap(root, single_list=True):
    """With a list for each side, each side also numbers its images from 0."""
    header, total = "filename,age,stdv,database\n", []
    for person, side in enumerate(["train", "val", "test"]):
        lines = []
        for photo, age in enumerate(AGES * (3 if side == "train" else 1)):
            name = f"image_{photo + len(total) * single_list}.jpg"
            picture = draw_face(age, "Female", "Asian", 400 + person, photo)
            save(picture, root / "CLAP2015" / side / name)
            lines.append(f"{name},{age},3.5,{side}\n")
        total += lines
        if not single_list:
            (root / f"CLAP2015/clap_{side}.csv").write_text(header + "".join(lines))
    if single_list:
        (root / "CLAP2015/total_2015.csv").write_text(header + "".join(total))


def hci(root):
    """The images, one of which cannot be decoded, and the L2RCLIP authors' list of each decade."""
    folder = root / "HistoricalColor-ECCV2012/data/imgs/decade_database"
    for grade, decade in enumerate(f"19{digit}0s" for digit in range(3, 8)):
        lines = []
        for number in range(grade, 50, 5):
            name = f"decade_{99 - number:032x}.jpg"
            save(draw_scene(grade / 4, number), folder / decade / name)
            lines.append(f"./images/{decade}_{name} {decade}\n")
        (root / f"{decade}.txt").write_text("".join(lines))
    (folder / "1930s/broken.jpg").write_bytes(b"not a picture")


def crowdbeauty(root):
    """The votes and photos, and the L2RCLIP authors' two lists of each category."""
    lines, listed = ["#flickr_photo_id\tcategory\tbeauty_scores"], {}
    for number in range(42):
        grade, category = number % 5 + 1, ("urban", "nature", "people", "animals")[number % 4]
        lines.append(f"{number}\t{category}\t{grade},1,{grade},5,{grade}")
        if number < 40:  # the rest are gone from Flickr
            save(draw_scene(grade / 5, number), root / f"CrowdBeauty/photos/{number}.jpg")
        side = "train" if number < 20 else "test"
        listed.setdefault(f"{category}_{side}.txt", []).append(f"{number}.png\t{grade}.0")
    (root / "CrowdBeauty/beauty.tsv").write_text("\n".join(lines))
    for name, rows in listed.items():
        (root / name).write_text("\n".join(rows))


def websites(root):
    """Both folders number their pages from 0, and each has a page that no list names."""
    folder = root / "WebsiteAesthetics/rating-based-dataset/preprocess"
    lines = []
    for language, number in product(("english", "foreign"), range(11)):
        name = f"/{language}_resized/{number}.png"
        save(draw_scene(number / 10, len(lines)), folder / f"resized{name}")
        if number < 10:
            lines.append(f"{name},{1 + number / 3}\n")
    (folder / "train_means_list.csv").write_text("".join(["image,mean_score\n", *lines[:15]]))
    (folder / "test_list.csv").write_text("".join(["image,mean_score\n", *lines[15:]]))
    return folder


def websites_pairs(root, count=30):
    """Every two pages have one vote, which the page of the higher number wins."""
    folder = root / "WebsiteAesthetics/comparison-based-dataset"
    for number in range(count):
        save(draw_scene(number / count, number), folder / f"images/{number}.png")
    scores = (f'"image{number}",{1 + number / 4}\n' for number in range(count))
    (folder / "website_scores.csv").write_text("".join(['"website","score"\n', *scores]))
    votes = (f"{a},{b},0,1\n" for b in range(count) for a in range(b))
    (folder / "data").mkdir()
    (folder / "data/comparisons.csv").write_text("".join(["im1,im2,w1,w2\n", *votes]))
    return folder


def lists(root, album, others):
    def write(table, name, sep, index=False):
        table.to_csv(root / name, sep=sep, index=index, lineterminator="\r\n")

    balanced = pd.concat(
        [album[:-3], pd.DataFrame(others, columns=album.columns)], ignore_index=True
    )
    balanced = balanced.astype({"age": float, "gender": float, "race": float})
    write(balanced[balanced.index % 5 > 0], "Balanced_train.txt", " ")
    write(balanced[balanced.index % 5 == 0], "Balanced_test.txt", " ")
    album = album.assign(fold=album.index % 5)
    labelled = album[["race", "gender", "age", "filename", "database"]]
    for fold in range(5):
        write(labelled[album["fold"] != fold], f"SettingA_fold{fold}_train.txt", ",", index=True)
        write(labelled[album["fold"] == fold], f"SettingA_fold{fold}_test.txt", ",", index=True)
    for third in range(3):
        write(labelled[third::3], f"SettingB_fold{third}.txt", " ")
    write(album[["database", "filename", "fold", "age"]], "SettingC.txt", "\t")
    write(album[["filename", "fold", "age", "database"]], "SettingD.txt", "\t")


def paper_mirror(root, sources):
    """Fill `root`, and make a preset's `sources` expect what is there and download nothing."""
    lists(root, morph(root), [*afad(root), *utkface(root)])
    for dataset in (fgnet, aadb, clap, hci, crowdbeauty, websites):
        dataset(root)
    counts = {"morph": 48, "afad": 24, "utkface": 51, "fgnet": 15, "aadb": 160}
    counts |= {"clap": 30, "hci": 51, "crowdbeauty": 42, "websites": 20}
    sources["images"] = {name: {"images": counts[name]} for name in sources["images"]}
    for source in sources["lists"].values():
        source["url"] = ""
        for name in source.get("md5", ()):
            source["md5"][name] = hashlib.md5((root / name).read_bytes()).hexdigest()
        for name in source.get("characters", ()):
            source["characters"][name] = len((root / name).read_text())
