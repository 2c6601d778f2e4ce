import os
import re
import shutil
import signal
import subprocess
import sys
from functools import partial

import pytest
import requests
from scipy.stats import spearmanr

import orderlearn
from orderlearn import UserError
from orderlearn.api.judging import embed, opened
from orderlearn.api.options import ImageOptions
from orderlearn.data.own_data.comparisons import read_comparisons
from orderlearn.data.own_data.layout import Layout
from tests.support.own_data import SMALL
from tests.support.votes import ripeness


def answer_truly(session):
    state = session.state()
    first, second = (session.by_id[image["id"]] for image in state["pair"])
    riper = ripeness(session.files[first]) > ripeness(session.files[second])
    session.answer(first, second, "higher" if riper else "lower")
    return state


def test_true_answers_find_the_order_and_then_it_is_called_settled(session):
    embed(session, ImageOptions(**SMALL))
    states = [answer_truly(session) for _ in range(150)]
    assert spearmanr([image for image, _ in session.in_order()], range(20))[0] > 0.95
    assert states[0]["in_order"] == 0.5 < states[20]["in_order"] < states[-1]["in_order"]
    assert not any(state["settled"] for state in states[:50])
    assert states[-1]["settled"]


def test_judging_can_begin_before_any_image_is_embedded(session):
    states = [answer_truly(session) for _ in range(3)]
    assert [(state["answers"], state["waiting"]) for state in states] == [(0, 20), (1, 20), (2, 20)]
    embed(session, ImageOptions(**SMALL))
    assert (session.state()["answers"], session.state()["waiting"]) == (3, 0)


def test_the_sentences_give_the_first_order(session, clip):
    options = {"encoder": clip, "size": 32, "low": "a 1 year old", "high": "a 9 year old"}
    embed(session, ImageOptions(**options))
    order = [str(session.files[image]) for image, _ in session.in_order()]
    assert order == orderlearn.sort(session.folder, **options)["image"].tolist()


def test_an_unreadable_file_is_never_asked_about(files, tmp_path):
    files[3].write_bytes(b"not a picture")
    with opened(files[0].parent, tmp_path / "pairs.csv") as session:
        embed(session, ImageOptions(**SMALL))
        assert [answer_truly(session)["images"] for _ in range(60)] == [19] * 60
    assert files[3].name not in (tmp_path / "pairs.csv").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids these names")
def test_odd_names_stay_text_and_are_found_again(files, tmp_path):
    folder, names = tmp_path / "odd", ["=1+1.jpg", 'a, "b".jpg', "é\nf.jpg", "-x.jpg"]
    folder.mkdir()
    for name in [*names, "back\\slash.jpg"]:
        shutil.copy(files[0], folder / name)
    with opened(folder, folder / "pairs.csv") as session:
        session.answer(0, 1, "higher")
        session.answer(2, 3, "similar")
    assert "'-x.jpg,'=1+1.jpg,higher" in (folder / "pairs.csv").read_text()
    with opened(folder, folder / "pairs.csv") as session:
        assert session.answered() == [(0, 1, 0), (2, 3, 1)]
    assert set(read_comparisons(folder / "pairs.csv", Layout()).rows["image"]) == set(names)


def test_edits_by_hand_and_answers_about_other_images_are_kept(session, files):
    out, own = session.answers.path, f"fruit/{files[0].name},fruit/{files[1].name},lower\n"
    out.write_bytes(
        b"\xef\xbb\xbfFirst;Second;Answer\r\nx.jpg;y.jpg;Higher\r\n;;\r\nx.jpg;z.jpg;lower"
    )
    session.answer(0, 1, "lower")
    assert out.read_text().endswith(f"x.jpg,z.jpg,lower\n{own}")
    assert session.answered() == [(0, 1, 2)]
    for _ in range(2):
        session.answer(0, 1, "lower", undo=True)
    assert out.read_text() == "first,second,answer\nx.jpg,y.jpg,higher\nx.jpg,z.jpg,lower\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [("image,label\na.jpg,3\n", "first line"), ("first,second,answer\na,b,best\n", "line 2")],
)
def test_another_table_is_refused_and_left_alone(files, tmp_path, text, message):
    (out := tmp_path / "mine.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        orderlearn.judge(files[0].parent, out, browser=False)
    assert out.read_text() == text


def test_a_second_judge_on_the_same_table_is_refused(session):
    with pytest.raises(UserError, match="Another orderlearn judge"):
        orderlearn.judge(session.folder, session.answers.path, browser=False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_a_killed_command_loses_nothing_and_goes_on(files, tmp_path):
    command = [sys.executable, "-m", "orderlearn", "judge", "fruit", "--out", "pairs.csv"]
    command += ["--no-browser", "--encoder", "small", "--size", "48"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # A shell's background job ignores Ctrl-C, and so would its children.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    for run, (stop, status) in enumerate([(signal.SIGKILL, -9), (signal.SIGINT, 0)]):
        options = {"cwd": tmp_path, "env": environment, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, preexec_fn=hear, **options) as process:
            try:
                address = re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
                state = requests.get(f"{address}state").json()
                first, second = (image["id"] for image in state["pair"])
                sent = {"first": first, "second": second, "answer": "similar"}
                requests.post(f"{address}answer", json=sent).raise_for_status()
            finally:
                process.send_signal(stop)
            assert (state["answers"], process.wait(60)) == (run, status)
    assert (tmp_path / "pairs.csv").read_text().count("similar") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fruit", "pairs.csv"]
