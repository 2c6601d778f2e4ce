"""Settings of the `download` and `collect` stages."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from orderlearn.core.settings import Range, Settings

Md5 = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class ImageSource(Settings):
    images: int = Field(ge=1)
    tolerance: float = Field(0, ge=0, lt=1)
    url: str | None = None
    md5: Md5 | None = None
    contents_md5: Md5 | None = None  # for an archive whose own MD5 is unknown or may change
    pieces: int = Field(1, ge=1, le=26 * 26)
    path: Path | None = None
    package: str | None = None  # A Python package of this name holds the dataset.

    @model_validator(mode="after")
    def _download_is_checked(self) -> Self:
        if self.url and not (self.md5 or self.contents_md5):
            raise ValueError("a url needs an md5 or a contents_md5")
        if self.pieces > 1 and not self.md5:
            raise ValueError("pieces need the md5 of the joined archive")
        return self


class ListSource(Settings):
    url: str
    md5: dict[str, Md5] = Field({})
    characters: dict[str, PositiveInt] = Field({})  # the lengths of files whose MD5 is unknown


class Sources(Settings):
    images: dict[str, ImageSource] = Field({})
    lists: dict[str, ListSource] = Field({})


class Drawing(Settings):
    people: int = Field(0, ge=0)
    photos: int = Field(4, ge=1)
    ages: Range = (15, 60)
    old_print: bool = False
    scenes: int = Field(0, ge=0)
    seed: int = Field(0, ge=0)


class Download(Settings):
    images: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    listed_only: bool = False
    draw: Drawing | None = None

    @model_validator(mode="after")
    def _has_images(self) -> Self:
        if bool(self.images) == bool(self.draw):
            raise ValueError("give either images or draw")
        if self.draw and bool(self.draw.people) == bool(self.draw.scenes):
            raise ValueError("draw either people or scenes")
        if self.draw and self.lists:
            raise ValueError("drawn images have no lists")
        if self.listed_only and not self.lists:
            raise ValueError("listed_only needs lists")
        return self


class OwnData(Settings):
    """An entry of `collect`. The keys after `table` are the options of `fit` of the same names."""

    folder: Path
    table: Path | None = None  # relative to `folder`, like `images`
    order: tuple[str, ...] | str = ()
    image_column: str | int | None = None
    label_column: str | int | None = None
    subject_column: str | int | None = None
    split_column: str | int | None = None
    images: Path | None = None
    keep_outliers: bool = False
