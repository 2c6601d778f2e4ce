"""Filling this package's HTML templates. Every value is escaped, so users' text stays text."""

from importlib.resources import files

from jinja2 import StrictUndefined, Template


def filled(name: str, **values: object) -> str:
    source = (files("orderlearn.render") / name).read_text("utf-8")
    return Template(source, autoescape=True, trim_blocks=True, undefined=StrictUndefined).render(
        values
    )
