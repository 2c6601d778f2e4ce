"""Encoders from Hugging Face transformers."""

import inspect
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import transformers
from torch import Tensor, nn

from orderlearn.core.hardware import autocast
from orderlearn.encoders.base import Encoder, pool, tapped
from orderlearn.encoders.hub import IMAGE_ENCODER, fetch
from orderlearn.encoders.settings import EncoderSettings


class TransformersEncoder(Encoder):
    """Concatenates the mean token at `depths` of the later layers, and the pooled output."""

    def __init__(self, settings: EncoderSettings) -> None:
        folder = fetch(settings.encoder, settings.revision, IMAGE_ENCODER)
        processor = read_pretrained(transformers.AutoImageProcessor, folder)
        super().__init__(processor.image_mean, processor.image_std)
        model, loading = read_model(folder, output_loading_info=True)
        self.network = getattr(model, "vision_model", model)
        if any("pooler" in key for key in loading["missing_keys"]):
            self.network.pooler = None  # Its weights would be random, and differ at each load.
        for module in self.network.modules():
            if isinstance(module, nn.MultiheadAttention):
                # In bf16 it copies its weights for every token, which doubles SigLIP's time.
                _exempt_from_autocast(module)
        self.settings = settings
        self.options = {"output_hidden_states": True}
        if "interpolate_pos_encoding" in inspect.signature(self.network.forward).parameters:
            self.options["interpolate_pos_encoding"] = True

    def pooled(self, x: Tensor) -> list[Tensor]:
        output = self.network(x, **self.options)
        parts = pool(tapped(output.hidden_states, self.settings.depths), self.settings)
        pooled = getattr(output, "pooler_output", None)
        return parts if pooled is None else [*parts, pooled.flatten(1)]


def read_pretrained(kind: Any, folder: Path, **options: Any) -> Any:
    """Call `kind.from_pretrained` on a local folder, without running or asking to run its code."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return kind.from_pretrained(folder, trust_remote_code=False, local_files_only=True, **options)


def read_model(folder: Path, **options: Any) -> Any:
    """Load a model in fp32. Of a pickled checkpoint, only the tensors are read."""
    options |= {"dtype": "float32", "weights_only": True}
    return read_pretrained(transformers.AutoModel, folder, **options)


def _exempt_from_autocast(module: nn.Module) -> None:
    """Run a module without autocast. Hooks do this, as a wrapper would rename saved weights."""
    exemption = ExitStack()

    def enter(*_: Any) -> None:
        exemption.enter_context(autocast(False))

    module.register_forward_pre_hook(enter)
    module.register_forward_hook(lambda *_: exemption.close(), always_call=True)
