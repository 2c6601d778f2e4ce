import pytest

from orderlearn.data.own_data.labels import listed_images
from orderlearn.data.own_data.layout import Layout, is_table
from tests.data.own_data.files import labels_of, read, refusal, table, touch


def test_ids_take_the_folder_named_as_the_table(tmp_path):
    touch(tmp_path, "train/0.jpg", "train/1.PNG", "test/0.jpg", "test/2.jpg")
    source = table(tmp_path, "id,age\n0,30\n1,7\n2,9", "train.csv")
    assert labels_of(source) == {"train/0.jpg": 30, "train/1.PNG": 7}
    assert labels_of(source, images=tmp_path / "test") == {"0.jpg": 30, "2.jpg": 9}
    assert "is not a folder" in refusal(source, images=tmp_path / "absent")


def test_an_id_of_two_files_is_refused(tmp_path):
    touch(tmp_path, "0.jpg", "0.png")
    assert "could be 0.jpg, 0.png" in refusal(table(tmp_path, "id,age\n0,30"))


def test_images_spread_over_folders_beside_the_table(tmp_path):
    touch(tmp_path, "part1/a.jpg", "part2/b.jpg")
    source = table(tmp_path, "image,label\na.jpg,1\nb.jpg,2")
    assert labels_of(source) == {"part1/a.jpg": 1, "part2/b.jpg": 2}
    touch(tmp_path, "masks/a.jpg")
    assert "could be masks/a.jpg, part1/a.jpg" in refusal(source)


def test_a_missing_file_does_not_take_its_namesake(tmp_path):
    touch(tmp_path, "a.jpg", "old/b.jpg", "train/c.jpg")
    assert labels_of(table(tmp_path, "image,label\na.jpg,1\nb.jpg,2")) == {"a.jpg": 1}
    assert "no usable row" in refusal(table(tmp_path, "image,label\nnew/b.jpg,1"))
    assert "no usable row" in refusal(table(tmp_path, "image,label\nc.jpg,1", "test.csv"))


@pytest.mark.parametrize(
    "name",
    [
        "/may/my pic.jpg",
        "C:\\Users\\ann\\photos\\may\\my pic.jpg",
        "s3://bucket/photos/may/my%20pic.jpg?version=2",
        "/data/local-files/?d=photos/may/my%20pic.jpg",
    ],
)
def test_paths_from_elsewhere_are_matched_by_their_ends(tmp_path, name):
    touch(tmp_path, "photos/may/my pic.jpg", "photos/june/my pic.jpg")
    assert labels_of(table(tmp_path, f"image,label\n{name},1")) == {"photos/may/my pic.jpg": 1}


@pytest.mark.parametrize(
    ("column", "cell"),
    [("choice", "{}"), ("rating", '"[{{""rating"":{}}}]"'), ("number", '"[{{""number"": {}}}]"')],
)
def test_label_studio(tmp_path, column, cell):
    touch(tmp_path, "my leaf (1).jpg", "b.jpg", "c.jpg", "more/c.jpg")
    lines = [f'"annotation_id","annotator","{column}","created_at","id","image","lead_time"']
    for at, name in enumerate(["my_leaf_1.jpg", "b.jpg", "c.jpg"]):
        image = f"/data/upload/3/0c1d2e3{at}-{name}"
        lines.append(f'{at + 7},"1",{cell.format(at)},"2024-05-01T09:12:27Z",{at},"{image}",1.5')
    source = table(tmp_path, "\n".join(lines))
    assert labels_of(source) == {"my leaf (1).jpg": 0, "b.jpg": 1}
    assert read(source).skipped.reason.tolist() == ["line 4: several files have its original name"]


def test_unlisted_and_skipped_images_are_counted(tmp_path):
    touch(tmp_path, "x/a.jpg", "x/b.jpg", "x/c.jpg", "x/more/d.jpg", "x/.e.jpg", "plots/f.png")
    text = "image,label,split\nx/a.jpg,1,train\nx/b.jpg,,test\nx/y.jpg,1,test\nx/z.jpg,1,train"
    summary = read(table(tmp_path, text)).summary()
    assert "2 images in the folder are not in the table: c.jpg, more/d.jpg" in summary
    assert "Skipped 2 (1 train, 1 test), image file not found" in summary
    assert "Skipped 1 (1 test), missing label" in summary


@pytest.mark.parametrize(
    "text",
    [
        "b 1.jpg\nx.jpg\na.jpg\nb 1.jpg",
        "image\nb 1.jpg\nx.jpg\na.jpg\nb 1.jpg",
        "id\nb 1\nx.jpg\na\nb 1",
        "file,set,p,q\nb 1.jpg,A,?,1\nx.jpg,B,,2\n,,,3\na.jpg,A,,4\nb 1.jpg,A,,5",
    ],
)
def test_a_table_of_images_to_predict(tmp_path, text):
    touch(tmp_path, "a.jpg", "b 1.jpg")
    source = table(tmp_path, text)
    names = ["b 1.jpg", "x.jpg", "a.jpg", "b 1.jpg"]
    assert listed_images(source, Layout()) == [tmp_path / name for name in names]
    assert is_table(source)
    assert not is_table(tmp_path / "a.jpg")


@pytest.mark.parametrize("name", ["metadata.csv", "labels.csv"])
def test_a_table_wins_over_the_folders_names(tmp_path, name):
    touch(tmp_path, "00/a.jpg", "01/b.jpg")
    table(tmp_path, "file_name,age\n00/a.jpg,30\n01/b.jpg,7", name)
    assert labels_of(tmp_path) == {"00/a.jpg": 30, "01/b.jpg": 7}
    assert f"The labels come from {name}" in read(tmp_path).summary()


def test_other_tables_beside_class_folders(tmp_path):
    touch(tmp_path, "0/a.jpg", "1/b.jpg")
    table(tmp_path, "0 healthy\n1 sick", "labels.txt")
    table(tmp_path, "image,estimate,status\n0/a.jpg,5,ok", "estimates.csv")
    table(tmp_path, "file,grade,width\n0/a.jpg,0,64\n1/b.jpg,1.0,48", "list.csv")
    assert labels_of(tmp_path) == {"0/a.jpg": 0, "1/b.jpg": 1}
    assert "--subject-column is for a table" in refusal(tmp_path, subject_column="who")
    table(tmp_path, "file,age\n0/a.jpg,30\n1/b.jpg,7", "list.csv")
    assert "list.csv lists '0/a.jpg' (line 2) without the label '0'" in refusal(tmp_path)


def test_split_folders(tmp_path):
    touch(tmp_path, "train/1/a.jpg", "val2017/2/a.jpg", "Test/3/a.jpg", "Test/b.jpg", "x/1/a.jpg")
    result = read(tmp_path)
    assert result.rows[["image", "label", "split"]].to_numpy().tolist() == [
        ["Test/3/a.jpg", 3, "test"],
        ["train/1/a.jpg", 1, "train"],
        ["val2017/2/a.jpg", 2, "validation"],
    ]
    assert result.rows.path[0] == str(tmp_path / "Test/3/a.jpg")
    assert result.skipped[["image", "split"]].to_numpy().tolist() == [
        ["Test/b.jpg", "test"],
        ["x", ""],
    ]
    assert set(read(tmp_path, split_column="none").rows.split) == {""}


def test_split_folders_with_a_table_each(tmp_path):
    touch(tmp_path, "train/a.jpg", "test/a.jpg")
    assert "no class folders" in refusal(tmp_path)
    table(tmp_path, "file_name,age,person\na.jpg,30,Ann", "train/metadata.csv")
    table(tmp_path, '{"file_name": "a.jpg", "age": 7, "person": "ann"}', "test/metadata.jsonl")
    assert read(tmp_path).rows.drop(columns=["path", "group"]).to_numpy().tolist() == [
        ["test/a.jpg", 7, "ann", "test", "test/metadata.jsonl line 1"],
        ["train/a.jpg", 30, "ann", "train", "train/metadata.csv line 2"],
    ]


def test_split_folders_with_one_table_above(tmp_path):
    touch(tmp_path, "train/a.jpg", "test/a.jpg")
    table(tmp_path, "file_name,age\ntrain/a.jpg,30\ntest/a.jpg,7", "metadata.csv")
    assert read(tmp_path).rows.split.tolist() == ["train", "test"]
