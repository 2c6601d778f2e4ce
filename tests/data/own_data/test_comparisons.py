import pytest

from orderlearn import UserError
from orderlearn.data.datasets.vote_column import votes_among, with_scores_as_labels
from orderlearn.data.own_data.comparisons import (
    compared_images,
    holds_comparisons,
    joined,
    read_comparisons,
)
from orderlearn.data.own_data.labels import read_labels
from orderlearn.data.own_data.layout import Layout

EXPECTED = {("a.jpg", "b.jpg"): [2, 0, 1], ("b.jpg", "c.jpg"): [0, 0, 1]}


@pytest.fixture
def table(tmp_path):
    for name in ("a.jpg", "b.jpg", "c.jpg", "=d.jpg", "1.png", "2.png"):
        (tmp_path / name).touch()

    def write(text, name="pairs.csv"):
        (tmp_path / name).write_bytes(text.replace("|", "\n").encode())
        return tmp_path / name

    return write


def tally(rows):
    """The counts of each pair, with the names in alphabetical order."""
    found, names = {}, rows["image"].tolist()
    for first, second, counts in zip(*votes_among(rows), strict=True):
        pair = names[first], names[second]
        pair, counts = (pair, counts) if pair[0] < pair[1] else (pair[::-1], counts[::-1])
        found[pair] = found.get(pair, 0) + counts
    return {pair: counts.tolist() for pair, counts in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "first,second,answer|a.jpg,b.jpg,higher|b.jpg,a.jpg,lower|a.jpg,b.jpg,lower|c.jpg,b.jpg,higher",
        "a.jpg,b.jpg,higher|b.jpg,a.jpg,lower|a.jpg,b.jpg,lower|c.jpg,b.jpg,higher",
        "\ufeffMy votes\r|\r|Answer;Second;First;Count\r|"
        "Higher;B.JPG;a;2\r|;;;\r|LOWER;b;a;\r|>;b;c;1\r|",
        "winner,loser,note|a.jpg,b.jpg,|a.jpg,b.jpg,hard|b.jpg,a.jpg,|c.jpg,b.jpg,",
        "loser\twinner\tcount|b\ta\t2|a\tb\t1|b\tc\t1",
        "first,second,first_wins,second_wins|a.jpg,b.jpg,2E+00,1|b.jpg,c.jpg,,1.0|a,c,NA,4",
        "_id,im1,im2,w1,w2,t|0,a,b,2,1,3|1,b,c,0,1,1",
        "left,right,winner|a.jpg,b.jpg,a.jpg|a.jpg,b.jpg,left|a.jpg,b.jpg,b.jpg|b.jpg,c.jpg,right",
    ],
)
def test_every_form_gives_the_same_votes(table, text):
    assert holds_comparisons(table(text), Layout())
    assert tally(read_comparisons(table(text), Layout()).rows) == EXPECTED


def test_the_output_of_compare_is_read_with_its_ties_and_quotes(table):
    path = table("first,second,answer,p_higher,p_similar,p_lower|'=d.jpg,a.jpg,similar,0.2,0.6,0.2")
    assert tally(read_comparisons(path, Layout()).rows) == {("=d.jpg", "a.jpg"): [0, 1, 0]}


def test_unusable_rows_are_skipped_and_counted(table):
    rows = "a,b,higher,|a.jpg,./A.JPG,lower,|b,b,similar,|a,x,lower,|,b,lower,|a,c,,|b,c,lower,test"
    found = read_comparisons(table(f"first,second,answer,split|{rows}"), Layout())
    assert tally(found.rows) == {("a.jpg", "b.jpg"): [1, 0, 0]}
    assert "Skipped 2, an image compared with itself" in found.summary()
    assert found.skipped["reason"].tolist()[2:] == [
        "line 5: image file not found",
        "line 6: missing image name",
        "line 7: missing answer",
        "line 8: kept for testing",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("first,second,answer|a,b,higher|a,c,better", "line 3: unknown answer 'better'"),
        ("first,second,answer|1,2,1", "line 2: unknown answer '1'"),
        ("first,second,w1,w2|a,b,-1,2", "line 2: '-1' is not a number of votes"),
        ("first;second;w1;w2|a;b;1.200;2", "'1.200' is not a number of votes"),
        ("first,second,label|a,b,1", "need the columns first, second and answer"),
        ("a.jpg,b.jpg|b.jpg,c.jpg", "or winner and loser"),
        ("first,left,second,answer|a,a,b,lower", "'first', 'left' all read as first"),
        ("winner,loser,count,ties|a,b,1,9", "'ties' would be ignored"),
        ("winner,loser,wins,losses|a,b,6,5", "'losses' would be ignored"),
        ("winner,loser,result|a,b,draw", "'result' would be ignored"),
        ("first,second,answer,split|a,b,lower,train|a,c,lower,holdout", "unknown split 'holdout'"),
        ("first,second,answer,is_test|a,b,lower,0|a,c,lower,1", "looks like a split"),
        ("first,second,answer|a,b,lower,c", "line 2: .* more cells"),
        ("first,second,answer|x,y,lower", "no usable comparison: .*not found.*--images"),
    ],
)
def test_bad_tables_are_refused_with_their_cause(table, text, message):
    with pytest.raises(UserError, match=f"pairs.csv: .*{message}"):
        read_comparisons(table(text), Layout())


@pytest.mark.parametrize(
    "text", ["image,label|a.jpg,higher", "left,right,age|a.jpg,b.jpg,3", "image,mask|a.jpg,b.jpg"]
)
def test_a_table_of_labels_is_not_taken_for_comparisons(table, text):
    assert not holds_comparisons(table(text), Layout())


def test_labels_and_comparisons_meet_at_their_files(table):
    labelled = read_labels(table("image,label|1.png,5|./B.jpg,7", "labels.csv"))
    compared = read_comparisons(table("first,second,w1,w2|a,b,2,1|b,c,0,1"), Layout())
    rows = joined(labelled, compared).rows
    assert rows["label"].fillna(-1).tolist() == [5, 7, -1, -1]
    assert tally(rows) == EXPECTED


def test_a_set_of_rows_holds_only_its_own_comparisons(table):
    rows = read_comparisons(table("first,second,w1,w2|a,b,2,1|b,c,0,1"), Layout()).rows
    assert tally(rows[rows["image"] != "a.jpg"][::-1]) == {("b.jpg", "c.jpg"): [0, 0, 1]}


def test_copies_share_the_score_that_stands_in_for_a_label(table):
    rows = read_comparisons(table("winner,loser|a,b|c,1"), Layout()).rows
    labels = with_scores_as_labels(rows.assign(problem="", picture=list("xyyz")))["label"]
    assert labels[0] > labels[1] == labels[2] > labels[3]


@pytest.mark.parametrize(
    ("name", "sides", "option"),
    [("set", ["train", "test"], None), ("part", ["train", "test"], "part"), ("is_test", "01", "4")],
)
def test_the_split_is_found_as_for_labels(table, name, sides, option):
    path = table("first,second,answer,{}|a,b,higher,{}|b,c,lower,{}".format(name, *sides))
    rows = read_comparisons(path, Layout(split_column=option)).rows
    assert tally(rows) == {("a.jpg", "b.jpg"): [1, 0, 0]}


def test_counts_of_wins_come_before_a_summary_and_a_repeated_header_is_skipped(table):
    header = "first,second,first_wins,second_wins,votes,result"
    rows = read_comparisons(table(f"{header}|a,b,2,1,3,first|{header}|b,c,0,1,1,second"), Layout())
    assert tally(rows.rows) == EXPECTED


def test_every_named_image_is_listed_for_predicting(table):
    path = table("first,second,answer,split|a,b,higher,train|a,c,,train|1.png,x.jpg,lower,test")
    names = [file.name for file in compared_images(path, Layout())]
    assert names == ["a.jpg", "b.jpg", "c.jpg", "1.png", "x.jpg"]
