import zipfile

import pandas as pd
import pytest
from openpyxl import Workbook

from orderlearn.data.own_data.labels import read_labels
from tests.data.own_data.files import refusal, table, touch


@pytest.fixture
def root(tmp_path):
    touch(tmp_path, "a.jpg", "b.jpg", "c.jpg", "my pics/Zoe\u0308 1.JPG")
    return tmp_path


def labelled(root, *labels, separator="\t"):
    lines = [f"{name}.jpg{separator}{label}" for name, label in zip("abc", labels, strict=False)]
    return table(root, "\n".join([f"image{separator}label", *lines]))


def workbook(root, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(root / "labels.xlsx")
    return root / "labels.xlsx"


def test_every_column(root):
    text = "split,note,image,label,subject,group\nDev,x,b.jpg,-1,007,NA\n,y,a.jpg,0,NA,\n"
    result = read_labels(table(root, text))
    assert result.rows.to_dict("list") == {
        "image": ["b.jpg", "a.jpg"],
        "path": [str(root / "b.jpg"), str(root / "a.jpg")],
        "label": [-1, 0],
        "subject": ["007", ""],
        "group": ["NA", ""],
        "split": ["validation", ""],
        "place": ["line 2", "line 3"],
    }
    assert result.rows.label.dtype == "float64"
    assert result.skipped.to_dict("list") == {"image": [], "reason": [], "split": []}
    assert result.grades == ()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffimage;label\r\na.jpg;1,5\r\nb.jpg;2\r\n",
        "sep=;\nimage;label\na.jpg;1,5\n;\nb.jpg;2",
        '"Scores, by image\n\n Image , LABEL \n\na.jpg, "1,5" \n  \nb.jpg , 2\n',
        "image\tlabel\ra.jpg\t1.5\rb.jpg\t2.0",
        "image   label\na.jpg   1.5\nb.jpg   +2",
        "image,label\na.jpg\0\0,1.5\0\nb.jpg,2",
        "image|label\n./a.jpg|15e-1\n.\\B.JPG|2",
        ",image,label\n0,a.jpg,1.5,\n1,b.jpg,2,\n",
    ],
)
def test_untidy_text_reads_as_the_clean_file(root, text):
    result = read_labels(table(root, text))
    assert result.rows[["image", "label"]].to_numpy().tolist() == [["a.jpg", 1.5], ["b.jpg", 2]]
    assert result.skipped.empty


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("image,label\n", "nothing is under the header"),
        ("image\na.jpg", "no column is left for the label"),
        ("a.jpg,1\nb.jpg,1,5", "line 2: 'b.jpg,1,5' has more cells than the first row"),
        ("image,label,Label\na.jpg,1,2", "columns 2 and 3"),
        ("image,label\na.jpg,1,5", "line 2: 'a.jpg,1,5' has more cells"),
        ("image,label,\na.jpg,1,5", "more cells"),
        ("image,label,subject\na.jpg,1,5,", "more cells"),
        ('image,label\n"a.jpg,1\nb.jpg,2', "line 2: unexpected end of data"),
        ("image,label\né.jpg,1".encode("cp1252"), "save it as UTF-8"),
        ("image,label\na.jpg,1".encode("utf-16"), "save it as UTF-8"),
        ("image,label,split\na.jpg,1,holdout", "line 2: unknown split 'holdout'"),
        ("image,label\nx.jpg,1", "no usable row: 'x.jpg' (line 2: image file not found)"),
        ("image,label\na.jpg,1\n./A.jpg,2", "label '1' (line 2) and '2' (line 3)"),
        ("image,label,split\na.jpg,1,test\na.jpg,1,train", "'a.jpg' has the split 'test'"),
        ("image;label\na.jpg;1.234\nb.jpg;900", "write 1234 or 1.2340"),
    ],
)
def test_refused_text(root, content, message):
    assert message in refusal(table(root, content))


@pytest.mark.parametrize("junk", ["inf", "1e999", "20-29", "3 years", "1_0", "None", "1,234.5"])
def test_junk_among_numbers_is_named(root, junk):
    assert f"line 3: the label {junk!r}" in refusal(labelled(root, 1, junk))


def test_a_decimal_comma_needs_evidence(root):
    assert "line 2: the label '1,234' could be" in refusal(labelled(root, "1,234", 5))
    assert "mix commas and points" in refusal(labelled(root, "1,234", "2.5"))
    assert read_labels(labelled(root, "1,234", "−2,5")).rows.label.tolist() == [1.234, -2.5]
    assert read_labels(labelled(root, "1.234")).rows.label.tolist() == [1.234]


@pytest.mark.parametrize("marker", ["", "NA", "n/a", "NaN", "null", "-"])
def test_missing_labels_are_skipped(root, marker):
    skipped = read_labels(labelled(root, 1, marker)).skipped
    assert skipped.to_numpy().tolist() == [["b.jpg", "line 3: missing label", ""]]


def test_skipped_rows_name_their_lines(root):
    touch(root, "._a.jpg")
    text = 'Title\nimage,label,note\na.jpg,1,"two\nlines"\n\nx.jpg,2\n,3\n'
    result = read_labels(table(root, text + f"{root}/a.jpg,1.0\n._a.jpg,?\nmy pics,4"))
    assert result.rows.image.tolist() == ["a.jpg"]
    assert result.skipped.reason.tolist() == [
        "line 6: image file not found",
        "line 7: missing image name",
        "line 8: repeats line 3",
        "line 9: not an image",
        "line 10: image file not found",
    ]


def test_named_grades(root):
    source = labelled(root, " SEVERE", "None", "")
    result = read_labels(source, ["None", " mild", "Severe"])
    assert result.rows.label.tolist() == [2, 0]
    assert result.grades == ("None", "mild", "Severe")
    assert result.skipped.image.tolist() == ["c.jpg"]
    assert "found 'SEVERE', 'None'" in refusal(source)
    assert "lowest first, as in --order" in refusal(source)
    assert "lacks 'None' (line 3)" in refusal(source, ["mild", "severe"])
    assert "'Mild' twice" in refusal(source, ["mild", "Mild"])


def test_paths_take_the_spelling_of_the_disk(root):
    text = f"image,label\n..\\My Pics\\zo\u00eb 1.jpg,1\n{root}/A.jpg,2"
    (root / "tables").mkdir()
    rows = read_labels(table(root, text, "tables/labels.csv")).rows
    assert rows.image.tolist() == ["../my pics/Zoe\u0308 1.JPG", f"{root}/a.jpg"]
    assert rows.path.tolist() == [f"{root}/tables/../my pics/Zoe\u0308 1.JPG", f"{root}/a.jpg"]


def test_files_that_differ_only_in_case(root):
    touch(root, "a.JPG")
    assert len(read_labels(table(root, "image,label\na.jpg,1\na.JPG,2")).rows) == 2
    assert "could be a.JPG, a.jpg" in refusal(table(root, "image,label\nA.jpg,1"))


def test_excel(root):
    rows = [["Title"], [], [None, "Image", "Label", "Subject"], [None, "a.jpg", 1.234, 7.0]]
    rows += [[None, "b.jpg", 0, "007"], [None, "c.jpg"]]
    result = read_labels(workbook(root, notes=[["Read me"]], scores=rows))
    assert result.rows[["label", "subject"]].to_numpy().tolist() == [[1.234, "7"], [0, "007"]]
    assert result.skipped.reason.tolist() == ["line 6: missing label"]
    assert "sheets 'old', 'new'" in refusal(workbook(root, old=rows, new=rows))


def test_merged_cells_count_in_every_row(root):
    book = Workbook()
    for row in [["Title"], ["image", "label", "subject"], ["a.jpg", 1, "ann"], ["b.jpg", 2]]:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("C3:C4")
    book.save(root / "merged.xlsx")
    assert read_labels(root / "merged.xlsx").rows.subject.tolist() == ["ann", "ann"]


def test_the_summary_counts_and_names_what_was_skipped(root):
    labelled = read_labels(table(root, "image,label\na.jpg,1\nb.jpg,\nx.jpg,2\ny.jpg,3\n"))
    assert labelled.summary().splitlines() == [
        "Columns: 'image' as the image, 'label' as the label",
        "2 images in the folder are not in the table: c.jpg, my pics/Zoe\u0308 1.JPG",
        "1 labelled images",
        "Skipped 2, image file not found: x.jpg (line 4), y.jpg (line 5)",
        "Skipped 1, missing label: b.jpg (line 3)",
    ]


def test_parquet(root):
    path = root / "labels.parquet"
    columns = {"Image": ["a.jpg", "b.jpg", "c.jpg"], "label": [0.1, 2, None]}
    pd.DataFrame(columns | {"subject": [7.0, None, 8]}).to_parquet(path)
    result = read_labels(path)
    assert result.rows[["label", "subject"]].to_numpy().tolist() == [[0.1, "7"], [2, ""]]
    assert result.skipped.reason.tolist() == ["row 3: missing label"]
    pd.DataFrame({"image": [{"bytes": b"x"}], "label": [1]}).to_parquet(path)
    assert "column 'image' holds struct" in refusal(path)


def test_unreadable_files(root):
    assert "no such file" in refusal(root / "absent.csv")
    assert "save it as .csv" in refusal(table(root, "x", "old.xls"))
    assert "not a readable Parquet file" in refusal(table(root, "x", "bad.parquet"))
    assert "not a readable workbook" in refusal(table(root, "x", "bad.xlsx"))
    zipfile.ZipFile(root / "bad.xlsx", "w").close()
    assert "not a readable workbook" in refusal(root / "bad.xlsx")


def test_limits(root, monkeypatch):
    rows = [["image", "label"], ["a.jpg", 1], ["b.jpg", 2], ["c.jpg", 3]]
    pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(root / "labels.parquet")
    text, book = table(root, "image,label\n" + "a.jpg,1\n" * 3), workbook(root, scores=rows)
    monkeypatch.setattr("orderlearn.data.own_data.entries.MAX_ROWS", 2)
    for source in (text, book, root / "labels.parquet", root):
        assert "limit of 2 rows" in refusal(source)
    monkeypatch.setattr("orderlearn.data.own_data.excel.MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to over 1,000 bytes" in refusal(book)
    monkeypatch.setattr("orderlearn.data.own_data.tables.MAX_TABLE_BYTES", 10)
    assert "limit of 10 bytes" in refusal(text)


def test_class_folders(tmp_path):
    touch(tmp_path, "1/a.JPG", "10/deep/b.png", "2/c.jpg", "loose.jpg", "notes/read.txt")
    touch(tmp_path, ".DS_Store", "1/._a.JPG", "2/Thumbs.db", "__MACOSX/1/a.jpg", ".old/d.jpg")
    (tmp_path / "3").symlink_to(tmp_path / ".old")
    (tmp_path / "2/more").symlink_to(tmp_path / ".old")
    result = read_labels(tmp_path)
    labels = dict(zip(result.rows.image, result.rows.label, strict=True))
    assert labels == {"1/a.JPG": 1, "10/deep/b.png": 10, "2/c.jpg": 2, "3/d.jpg": 3}
    assert result.skipped[["image", "reason"]].to_numpy().tolist() == [
        ["2/more", "folder '2': a linked folder, which is not followed"],
        ["loose.jpg", "top folder: outside any class folder"],
        ["notes/read.txt", "folder 'notes': no known kind of image"],
    ]


def test_a_name_that_is_not_utf_8_is_skipped_and_named(tmp_path):
    (tmp_path / "1").mkdir()
    for name in ("a.jpg", "caf\udce9.jpg"):
        (tmp_path / "1" / name).touch()
    assert "1/caf?.jpg" in read_labels(tmp_path).summary()


def test_named_class_folders(tmp_path):
    touch(tmp_path, "high/a.jpg", "low/b.jpg")
    assert "found 'high', 'low'" in refusal(tmp_path)
    assert read_labels(tmp_path, ["low", "high"]).rows.label.tolist() == [1, 0]
    assert "no class folders" in refusal(tmp_path / "low")
