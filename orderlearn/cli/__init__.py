"""The `orderlearn` command. Each subcommand imports the library only when it runs."""

import click

from orderlearn.cli.cache import cache
from orderlearn.cli.models import adapt, compare, evaluate, fit, predict
from orderlearn.cli.ordering import judge, sort
from orderlearn.cli.pipeline import init, repro
from orderlearn.cli.shipping import distil, export
from orderlearn.core.startup import tune_garbage_collection


@click.group(
    commands=[
        fit,
        predict,
        compare,
        sort,
        judge,
        evaluate,
        adapt,
        distil,
        export,
        cache,
        init,
        repro,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="orderlearn")
def main() -> None:
    """Rank images by comparing them with references: older, similar or younger?"""
    tune_garbage_collection()
