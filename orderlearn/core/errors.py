"""Errors that the user can fix."""

from collections.abc import Iterable

import click


class UserError(click.ClickException):
    """Bad input or settings. Commands print the message and exit without a traceback."""


def some(names: Iterable[object], most: int = 5) -> str:
    """List the first few names for a message, and count the rest.

    >>> some("abcd", most=2)
    'a, b and 2 more'
    """
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest
