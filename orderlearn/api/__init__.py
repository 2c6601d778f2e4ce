"""Training on your own images, and using the model. These call the same code as the stages."""

from orderlearn.api.fitting import fit
from orderlearn.api.model import Model, load

__all__ = ["Model", "fit", "load"]
