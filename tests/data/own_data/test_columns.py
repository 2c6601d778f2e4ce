import pandas as pd
import pytest

from tests.data.own_data.files import labels_of, read, refusal, table, touch

COUNT = 60
PEOPLE = [f"P{i // 3}" for i in range(COUNT)]
SIDES = ["train", "Val", "test"] * (COUNT // 3)


@pytest.fixture
def with_columns(tmp_path):
    def write(**columns):
        names = [f"{i}.jpg" for i in range(len(next(iter(columns.values()))))]
        touch(tmp_path, *names)
        rows = pd.DataFrame({"image": names, "label": 1, **columns})
        return table(tmp_path, rows.to_csv(index=False))

    return write


@pytest.fixture
def root(tmp_path):
    touch(tmp_path, "a.jpg", "b.jpg")
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        "filename,age\na.jpg,30\nb.jpg,7",
        "age,File Name\n30,a.jpg\n7,b.jpg",
        "id,boneage\na,30\nb,7",
        "Bild;Alter\na.jpg;30\nb.jpg;7,0",
        "Liste vom Mai\n\nNummer,Alter\na,30\nb,7",
        "Version,2\nBild,2023\na.jpg,30\nb.jpg,7",
        "0,1\na.jpg,30\nb.jpg,7",
        "a.jpg,30\nb.jpg,7",
        "a,30\nb,7",
        "30\ta.jpg\n7\tb.jpg",
        "Scores\na.jpg   30   mono\nb.jpg   7   poly",
        ",file,years\n17,a.jpg,30\n4,b.jpg,7",
        "row,path,years,notes\n1,a.jpg,30,5\n2,b.jpg,7,",
        "file,sex,age\na.jpg,F,30\nb.jpg,M,7",
        "image,mask,label\na.jpg,a.png,30\nb.jpg,b.png,7",
    ],
)
def test_other_headers_and_none(root, text):
    result = read(table(root, text))
    assert result.rows[["image", "label"]].to_numpy().tolist() == [["a.jpg", 30], ["b.jpg", 7]]
    assert result.skipped.empty


def test_a_first_row_with_an_id_and_a_grade_is_not_a_header(root):
    assert labels_of(table(root, "a,high\nb,low"), "low,high") == {"a.jpg": 1, "b.jpg": 0}


def test_a_missing_file_in_the_first_row_is_counted(root):
    assert read(table(root, "x,3\na,1\nb,2")).skipped.image.tolist() == ["x"]


def test_json_lines(root):
    text = '{"file_name": "a.jpg", "label": 3.0}\n\n{"label": null, "file_name": "b.jpg"}'
    result = read(table(root, text, "m.jsonl"))
    assert result.rows[["image", "label", "place"]].to_numpy().tolist() == [["a.jpg", 3, "line 1"]]
    assert result.skipped.reason.tolist() == ["line 3: missing label"]
    assert "line 4: not valid JSON" in refusal(table(root, text + "\n{", "m.jsonl"))
    assert "line 1: not an object" in refusal(table(root, "[1]", "m.jsonl"))


@pytest.mark.parametrize(
    "text",
    [
        "file,age,width\na.jpg,30,640\nb.jpg,7,480",
        "file,ripeness,width\na.jpg,green,640\nb.jpg,red,480",
        "file,id\na.jpg,30\nb.jpg,7",
        "a.jpg,30,640\nb.jpg,7,480",
    ],
)
def test_an_open_label_is_asked_for(root, text):
    assert "--label-column" in refusal(table(root, text))


def test_columns_are_given_by_name_or_number(root):
    source = table(root, "left,right,label,Age\nb.jpg,a.jpg,1,30\na.jpg,b.jpg,2,7")
    assert "which column holds the image: 'left'" in refusal(source)
    assert labels_of(source, image_column="2", label_column="age") == {"a.jpg": 30, "b.jpg": 7}
    assert "'agee' is not among the columns 'left'" in refusal(source, label_column="agee")
    assert "needs a column" in refusal(source, image_column="none")
    assert "the same column" in refusal(source, image_column="left", label_column="1")


@pytest.mark.parametrize("name", ["patient_id", "Patient ID", "person", "case", "SubjectID"])
def test_usual_names_of_the_subject(with_columns, name):
    source = with_columns(**{name: PEOPLE}, sex=["F", "M"] * 30)
    assert read(source).rows.subject.tolist() == PEOPLE
    assert f"{name!r} as the subject; ignored 'sex'" in read(source).summary()
    assert set(read(source, subject_column="none").rows.subject) == {""}


@pytest.mark.parametrize("name", ["set", "Subset", "partition"])
def test_usual_names_of_the_split(with_columns, name):
    source = with_columns(**{name: SIDES})
    assert read(source).rows.split[:3].tolist() == ["train", "validation", "test"]
    assert set(read(source, split_column="").rows.split) == {""}


@pytest.mark.parametrize(
    ("name", "values", "role", "first"),
    [
        ("lesion_id", [i // 2 for i in range(COUNT)], "subject", "0"),
        ("who", PEOPLE, "subject", "P0"),
        ("name", ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"] * 10, "subject", "Ann"),
        ("case", ["case", "control"] * 30, "subject", "case"),
        ("case", ["upper", "lower"] * 30, "subject", "upper"),
        ("usage", SIDES, "split", "train"),
        ("purpose", ["test", ""] * 30, "split", "test"),
        ("is_valid", [True, False] * 30, "split", "validation"),
    ],
)
def test_a_doubtful_column_is_asked_about(with_columns, name, values, role, first):
    source = with_columns(**{name: values})
    assert f"--{role}-column {name}; if not, add --{role}-column none" in refusal(source)
    assert read(source, **{f"{role}_column": name}).rows[role][0] == first
    assert set(read(source, **{f"{role}_column": "none"}).rows[role]) == {""}


def test_a_set_that_is_no_split(with_columns):
    source = with_columns(set=["A", "B"] * 30)
    assert "'set' ('A', 'B') is named like a split" in refusal(source)
    assert len(read(source, split_column="none").rows) == COUNT


def test_two_subject_columns(with_columns):
    assert "which column holds the subject" in refusal(with_columns(patient=PEOPLE, case=PEOPLE))
    assert read(with_columns(subject=PEOPLE, case=SIDES, split="test")).rows.subject[0] == "P0"


def test_ordinary_columns_raise_no_question(with_columns):
    source = with_columns(
        sex=["F", "M"] * 30,
        notes=["", "test shot", "blurred"] * 20,
        width=[640 + i % 20 for i in range(COUNT)],
        size=[f"{640 + i % 20}x480" for i in range(COUNT)],
        taken=[f"2024-05-{1 + i % 20:02}" for i in range(COUNT)],
        annotator=[f"A{i % 12}" for i in range(COUNT)],
        class_id=[i % 10 for i in range(COUNT)],
        camera=["D90", "D750", "X100"] * 20,
        patient_age=[20 + i // 3 for i in range(COUNT)],
        id=range(COUNT),
    )
    assert "ignored 'sex', 'notes', 'width'" in read(source).summary()


def test_a_no_break_space_makes_no_second_subject(with_columns):
    assert set(read(with_columns(subject=["Ann Lee", "ann\xa0lee"])).rows.subject) == {"Ann Lee"}


def test_subjects_typed_in_blocks(with_columns):
    result = read(with_columns(subject=[s for i in range(4) for s in (f"P{i}", f"p{i}", "")]))
    assert result.rows.subject.tolist() == PEOPLE[:12]
    assert "count as one: 'P0' and 'p0'" in result.summary()
    assert "kept with it: line 4, line 7" in result.summary()


@pytest.mark.parametrize(
    "subjects",
    [["a", "", "b", "", "c", "", "a"], ["a", "", "b", "c", "d"], ["a", "NA", "b", "NA", "c", "NA"]],
)
def test_other_blank_subjects_stay_blank_and_are_named(with_columns, subjects):
    result = read(with_columns(subject=subjects))
    assert result.rows.subject.tolist() == [s.replace("NA", "") for s in subjects]
    assert "a subject of its own: line 3" in result.summary()


@pytest.mark.parametrize(
    ("order", "grades"),
    [
        ("(0, 14),(15, 29),(30, 59)", ("(0, 14)", "(15, 29)", "(30, 59)")),
        ('"(0, 14)","(15, 29)","(30, 59)"', ("(0, 14)", "(15, 29)", "(30, 59)")),
        ("(0,14], (14,30], (30,59]", ("(0,14]", "(14,30]", "(30,59]")),
        ("mild,mild, spreading,severe, late", ("mild", "mild, spreading", "severe, late")),
        ("low, mid, high", ("low", "mid", "high")),
    ],
)
def test_the_order_as_one_string(root, order, grades):
    touch(root, "c.jpg")
    lines = [f'{name}.jpg,"{grade}"' for name, grade in zip("abc", grades, strict=True)]
    result = read(table(root, "\n".join(["image,label", *reversed(lines)])), order)
    assert (result.grades, result.rows.label.tolist()) == (grades, [2, 1, 0])


def test_grades_with_commas_that_no_image_has(root):
    source = table(root, 'image,label\na.jpg,"(0, 14)"\nb.jpg,"old, grey"')
    assert labels_of(source, "(0, 14),(15, 29),old, grey") == {"a.jpg": 0, "b.jpg": 2}
    assert "could be one grade or two" in refusal(source, "(0, 14),young, fair,old, grey")
