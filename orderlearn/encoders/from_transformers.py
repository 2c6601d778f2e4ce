"""Encoders from Hugging Face transformers."""

import inspect

import transformers
from torch import Tensor, nn

from orderlearn.encoders.base import Encoder
from orderlearn.encoders.hardware import autocast
from orderlearn.encoders.settings import EncoderSettings


class TransformersEncoder(Encoder):
    """The token means at `depths` depths of the network's second half, and its pooled output."""

    def __init__(self, settings: EncoderSettings) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        processor = transformers.AutoImageProcessor.from_pretrained(settings.encoder)
        super().__init__(processor.image_mean, processor.image_std)
        model, loading = transformers.AutoModel.from_pretrained(
            settings.encoder, dtype="float32", output_loading_info=True
        )
        self.network = getattr(model, "vision_model", model)
        if any("pooler" in key for key in loading["missing_keys"]):
            self.network.pooler = None  # it would be random, and another at each load
        for module in self.network.modules():
            if isinstance(module, nn.MultiheadAttention):
                # In bf16 it copies its weights for every token, which doubles SigLIP's time.
                module.forward = autocast(False)(module.forward)  # type: ignore[method-assign]
        self.depths = settings.depths
        self.options = {"output_hidden_states": True}
        if "interpolate_pos_encoding" in inspect.signature(self.network.forward).parameters:
            self.options["interpolate_pos_encoding"] = True

    def pooled(self, x: Tensor) -> list[Tensor]:
        output = self.network(x, **self.options)
        blocks = len(output.hidden_states) - 1
        # Of twelve blocks: 6, 8, 10 and 12.
        taps = [round(blocks * sixths / 6) for sixths in range(7 - self.depths, 7)]
        states = [output.hidden_states[tap].float() for tap in taps]
        means = [state.mean(1) if state.ndim == 3 else state.mean((2, 3)) for state in states]
        pooled = getattr(output, "pooler_output", None)
        return means if pooled is None else [*means, pooled.flatten(1)]
