"""The Python API, which trains and uses models with the same code as the DVC stages."""

from orderlearn.api.fitting import fit
from orderlearn.api.model import Model, load

__all__ = ["Model", "fit", "load"]
