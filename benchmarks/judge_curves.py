"""How fast `judge` finds the order of the compared web pages, with their recorded votes as judge.

python -m benchmarks.judge_curves --plot docs/pictures/judge_curves.png
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd

from benchmarks.data import features_of, files_of
from benchmarks.sentences import WEB_PAGES
from orderlearn.api.options import ImageOptions
from orderlearn.core.progress import progress
from orderlearn.data.datasets.vote_column import votes_among
from orderlearn.judging.ranking import Ranking
from orderlearn.order.bradley_terry import plain_scores
from orderlearn.order.metrics import spearman
from orderlearn.order.next_pair import next_pair
from orderlearn.order.relations import Relation
from orderlearn.order.votes import Votes
from orderlearn.render.plotting import GREY, Plot, new_plot, png

COUNTS = [25, 50, 100, 150, 200, 250, 300, 400, 500, 650, 800]
TARGET = 0.8


def session(ranking: Ranking, wins: np.ndarray, chooses: bool, count: int, seed: int) -> Votes:
    """Ask for `count` pairs. Each is answered by one of its recorded votes."""
    random, images, answers = np.random.default_rng(seed), np.arange(len(wins)), []
    drawn = iter(random.permutation(np.transpose(np.triu_indices(len(wins), 1))))

    def choose(pending: tuple[int, ...]) -> tuple[int, int]:
        if not chooses:
            return tuple(next(drawn))
        votes = Votes.of(answers)
        return next_pair(ranking.scores(votes), images, votes, random, pending)

    pair = choose(())
    for _ in range(count):
        # As on the page, the next pair is chosen before this one is answered.
        (first, second), pair = pair, choose(pair)
        won = random.random() * (wins[first, second] + wins[second, first]) < wins[first, second]
        answers.append((first, second, Relation.GREATER if won else Relation.SMALLER))
    return Votes.of(answers)


def draw(curves: pd.DataFrame) -> Plot:
    plot = new_plot(3)
    axes = plot.subplots()
    for name, curve in curves.items():
        axes.plot(curve.dropna(), marker="o", label=name)
    axes.axhline(TARGET, color=GREY, linewidth=0.6)
    axes.set(
        xlabel="Votes", ylabel="Spearman's ρ to the scores from all 5,094 votes", xlim=(0, None)
    )
    axes.grid()
    axes.legend(loc="lower right")
    return plot


@click.command(help=__doc__)
@click.option("--runs", default=20, show_default=True)
@click.option("--chosen", default=400, show_default=True, help="The most votes on chosen pairs.")
@click.option("--plot", type=click.Path(path_type=Path))
def main(runs: int, chosen: int, plot: Path | None) -> None:
    options = ImageOptions(low=WEB_PAGES[0], high=WEB_PAGES[1])
    preprocessing = options.preprocessing()
    with TemporaryDirectory() as scratch:
        rows = files_of("websites_pairs", Path(scratch))
        features = features_of(rows["path"], preprocessing)
    recorded, count = votes_among(rows), len(rows)
    wins = np.zeros((count, count))
    wins[recorded.first, recorded.second] = recorded.counts[:, Relation.GREATER]
    wins[recorded.second, recorded.first] = recorded.counts[:, Relation.SMALLER]
    hints = options.axis(preprocessing)(features)
    plain, hinted = (Ranking.of(count, range(count), features, h) for h in (None, hints))
    ways = {
        "Chosen pairs, from --low and --high": (hinted, True),
        "Chosen pairs": (plain, True),
        "Random pairs": (plain, False),
        "Random pairs, without features": (None, False),
    }
    found = []
    for name, (ranking, chooses) in ways.items():
        for seed in progress(range(runs), name):
            votes = session(ranking, wins, chooses, chosen if chooses else COUNTS[-1], seed)
            for n in (n for n in COUNTS if n <= len(votes.first)):
                some = votes.take(slice(n))
                scores = ranking.scores(some).mean if ranking else plain_scores(some, count)
                found.append((name, n, spearman(rows["label"].to_numpy(), scores)))
    by_way = pd.DataFrame(found, columns=["way", "votes", "rho"]).groupby(["votes", "way"])["rho"]
    curves = by_way.mean().unstack()[list(ways)]
    click.echo(curves.T.round(3).to_string())
    click.echo(f"Standard errors at 250 votes: {by_way.sem()[250].round(3).to_dict()}")
    if plot:
        plot.write_bytes(png(draw, curves, synthetic=False))


if __name__ == "__main__":
    main()
