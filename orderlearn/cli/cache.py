"""The command that shows and empties the cache."""

import click

from orderlearn.core.errors import UserError
from orderlearn.core.files import files_in


@click.command()
@click.option("--clear", is_flag=True, help="Empty the cache.")
def cache(clear: bool) -> None:
    """Show where crops and features are cached, and how large the cache is.

    ORDERLEARN_CACHE=DIR moves it, ORDERLEARN_CACHE=off turns it off, and ORDERLEARN_CACHE_GB sets
    its limit.
    """
    from orderlearn.api import cache

    if not (root := cache.location()):
        click.echo("The cache is off, because ORDERLEARN_CACHE=off")
        return
    try:
        if clear and root.exists():
            cache.clear(root)
        size = sum(file.stat().st_size for file in files_in(root))
    except OSError as error:
        raise UserError(f"Cannot {'clear' if clear else 'read'} the cache: {error}") from None
    click.echo(f"{root}: {size / 1e9:.3f} GB, with a limit of {cache.size_limit() / 1e9:g} GB")
