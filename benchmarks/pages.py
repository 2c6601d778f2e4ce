"""The speed of the judging page and of the contact sheet in a real browser, on drawn fruit.

python -m benchmarks.pages
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from playwright.sync_api import Browser

import orderlearn
from benchmarks.clock import timed
from orderlearn.api.judging import opened, serving
from orderlearn.judging.ranking import Ranking
from tests.support.browser import launched
from tests.support.votes import draw_fruit, ripeness, write_pairs

WIDTH = 3840  # of SigLIP's features
# The time from a key press until the frame after the one that draws the next pair.
ANSWER = """() => new Promise((done) => {
  const start = performance.now(), finish = () => done(performance.now() - start);
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(finish));
  }).observe(document.getElementById("second"), { childList: true });
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
})"""
JUMP = """(rank) => new Promise((done) => {
  const start = performance.now();
  location.hash = `r${rank}`;
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
})"""


def spread(milliseconds: list[float]) -> str:
    middle, high, highest = np.percentile(milliseconds, [50, 95, 100])
    return f"median {middle:.0f} ms, 95th percentile {high:.0f} ms, slowest {highest:.0f} ms"


def time_judge(browser: Browser, files: list[Path], answers: int, pause: float) -> None:
    folder, random = files[0].parent, np.random.default_rng(0)
    with opened(folder, write_pairs(folder.parent / "pairs.csv", files, answers)) as session:
        features = random.standard_normal((len(files), WIDTH), np.float32)
        features += np.outer([ripeness(file) / 100 for file in session.files], features[0])
        session.ranking = Ranking.of(len(files), range(len(files)), features)
        session.embedded[:] = True
        refits = [1000 * timed(session.state)[0] for _ in range(20)]
        with serving(session, "Which is riper?") as address:
            page, times = browser.new_page(), []
            page.goto(address)
            page.wait_for_selector("#first img[src]")
            for _ in range(60):
                page.wait_for_timeout(1000 * pause)
                times.append(page.evaluate(ANSWER))
            page.close()
    click.echo(f"{len(files):,} images and {answers:,} answers, one every {pause} s")
    click.echo(f"From an answer to the next pair: {spread(times)}")
    click.echo(f"Refitting and choosing, while the pair is looked at: {spread(refits)}")


def time_sheet(browser: Browser, files: list[Path], sheet: Path) -> None:
    pairs = write_pairs(sheet.with_name("few.csv"), files[:: len(files) // 100], 300)
    model = orderlearn.fit(pairs, encoder="small", size=48)
    orderlearn.sort(files, model, sheet=sheet, keep_unfamiliar=True)
    page = browser.new_page()
    seconds, _ = timed(page.goto, sheet.as_uri())
    jumps = [page.evaluate(JUMP, rank) for rank in range(len(files), 0, -len(files) // 20)]
    click.echo(
        f"A sheet of {len(files):,}: {sheet.stat().st_size / 1e6:.0f} MB, open in {seconds:.1f} s"
    )
    click.echo(f"A jump to another rank: {spread(jumps)}")


@click.command(help=__doc__)
@click.option("--images", default=5000, show_default=True, help="The sheet has twice as many.")
@click.option("--answers", default=2000, show_default=True)
@click.option("--pause", default=0.5, show_default=True, help="Seconds between two answers.")
def main(images: int, answers: int, pause: float) -> None:
    with TemporaryDirectory() as scratch, launched() as browser:
        judged, more = (draw_fruit(Path(scratch, str(seed)), images, seed) for seed in (0, 5))
        time_judge(browser, judged, answers, pause)
        time_sheet(browser, judged + more, Path(scratch, "sheet.html"))


if __name__ == "__main__":
    main()
