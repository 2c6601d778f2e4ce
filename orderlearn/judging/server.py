"""The web application of `judge`. It answers only its own page, on this computer."""

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from orderlearn.core.errors import UserError
from orderlearn.data.images.thumbnails import thumbnail
from orderlearn.judging.session import Session
from orderlearn.order.votes import ANSWERS
from orderlearn.render.sheet import Tile, sheet_page

SIDES = {"large": 1280, "small": 192}  # the longer side of a picture, in pixels
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(session: Session, question: str) -> Flask:
    app = Flask(__name__)
    # Another site could point a name of its own at this computer, so only these names are served.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=10_000)

    def known(key: object) -> int:
        """Images are asked for by id and never by path, so no other file can be reached."""
        return session.by_id[str(key)] if str(key) in session.by_id else abort(404)

    @app.before_request
    def refuse_other_sites() -> None:
        own = request.host_url.rstrip("/")
        site = request.headers.get("Sec-Fetch-Site", "none")
        if site not in ("none", "same-origin") or request.headers.get("Origin", own) != own:
            abort(403, "Other sites cannot link here. Paste the address into the address bar.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(UserError)
    def explain(error: UserError) -> ResponseReturnValue:
        return {"error": error.message}, 409

    @app.get("/")
    def page() -> str:
        return render_template("judge.html", question=question)

    @app.get("/state")
    def state() -> ResponseReturnValue:
        return session.state([known(key) for key in request.args.getlist("showing")])

    @app.post("/<any(answer, undo):action>")
    def record(action: str) -> ResponseReturnValue:
        sent = request.get_json()
        if not isinstance(sent, dict) or sent.get("answer") not in (*ANSWERS, "skip"):
            abort(400)
        first, second = known(sent.get("first")), known(sent.get("second"))
        if first == second:
            abort(400)
        if sent["answer"] == "skip":
            session.skip(first, second)
        else:
            session.answer(first, second, sent["answer"], undo=action == "undo")
        return {}

    @app.get("/<any(large, small):size>/<key>")
    def picture(size: str, key: str) -> Response:
        if not (data := thumbnail(session.files[known(key)], SIDES[size])):
            session.unusable[known(key)] = True
            abort(404)
        return Response(
            data, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"}
        )

    @app.get("/sheet")
    def sheet() -> str:
        images = [(session.image(image), score) for image, score in session.in_order()]
        tiles = [
            Tile(i["name"], score, f"small/{i['id']}", f"large/{i['id']}") for i, score in images
        ]
        return sheet_page(question, tiles)

    return app
