"""Settings of the `rectify` and `sample` stages."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from orderlearn.core.settings import Range, Settings

THINNED = "thinned.parquet"  # The labels that `shots` or `shift` left out of the first fold.
DATASET_CHANGES = "dataset_changes.parquet"  # The report reads this copy: `labels/` is not pushed.


class RectifySettings(Settings):
    tolerance: float = Field(0, ge=0)
    recompute_ages: bool = False


class Shift(Settings):
    ranks: PositiveInt
    of: PositiveInt | None = None  # If set, `ranks` is scaled by the dataset's ranks / `of`.
    lose: int = Field(gt=0, le=100)


class SplitSettings(Settings):
    published: str | None = None
    extend: bool = False
    test: float = Field(0.2, ge=0, lt=1)
    validation: float = Field(0.1, ge=0, lt=1)
    folds: PositiveInt | Literal["subject"] = 1
    exclusive: bool = True
    labels: Range | None = None
    balanced: bool = False
    shots: PositiveInt | None = None
    shift: Shift | None = None
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.published and self.folds != 1:
            raise ValueError("a published split brings its own folds")
        if self.folds == "subject" and not self.exclusive:
            raise ValueError("folds: subject leaves a person out, so it cannot be non-exclusive")
        if self.extend and not self.published:
            raise ValueError("extend needs a published split")
        if self.published and not self.extend and (self.labels or self.balanced):
            raise ValueError("a published split is kept whole; labels and balanced need extend")
        return self


class Split(SplitSettings):
    dataset: str
    test: float = Field(0.2, gt=0, lt=1)  # Unlike `fit`, a run needs test images.
