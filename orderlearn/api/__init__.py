"""The Python API, which trains and uses models with the same code as the DVC stages."""

from orderlearn.api.fitting import fit
from orderlearn.api.judging import judge
from orderlearn.api.model import Model, load
from orderlearn.api.sorting import sort

__all__ = ["Model", "fit", "judge", "load", "sort"]
