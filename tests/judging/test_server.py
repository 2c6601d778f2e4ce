from io import BytesIO
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image

from orderlearn import UserError
from orderlearn.api.judging import serving
from orderlearn.judging.server import create_app


@pytest.fixture
def client(session):
    return create_app(session, "Which?").test_client()


@pytest.fixture
def sent(session):
    return {"first": session.image(0)["id"], "second": session.image(1)["id"], "answer": "lower"}


def test_it_listens_on_the_loopback_address_alone(session):
    with serving(session, "Which?") as address:
        port, sockets = urlsplit(address).port, psutil.Process().net_connections()
        assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}
        with pytest.raises(UserError, match=f"port {port}"), serving(session, "Which?", port):
            pass


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_answer(client, session, sent, headers):
    replies = [client.get(p, headers=headers) for p in ("/", "/state", f"/large/{sent['first']}")]
    replies.append(client.post("/answer", json=sent, headers=headers))
    assert {reply.status_code for reply in replies} <= {400, 403}
    assert not session.answers.path.exists()


def test_forms_and_malformed_answers_are_refused(client, session, sent):
    assert client.post("/answer", data=sent).status_code == 415
    changes = {"answer": "best"}, {"answer": []}, {"second": sent["first"]}, {"first": "../x.jpg"}
    bodies = [[], *(sent | change for change in changes)]
    assert [client.post("/answer", json=b).status_code for b in bodies] == [400] * 4 + [404]
    assert not session.answers.path.exists()


def test_only_the_folders_images_are_served(client, files, sent):
    Image.new("RGB", (600, 300)).save(files[0])
    assert Image.open(BytesIO(client.get(f"/small/{sent['first']}").data)).size == (192, 96)
    paths = [f"/large/{files[0].name}", "/large/../pairs.csv", "/static/../server.py", "/pairs.csv"]
    assert {client.get(path).status_code for path in paths} == {404}


def test_an_answer_that_cannot_be_written_is_reported_and_not_counted(client, session, sent):
    session.answers.path.mkdir()
    assert "pairs.csv" in client.post("/answer", json=sent).json["error"]
    assert client.get("/state").json["answers"] == 0
